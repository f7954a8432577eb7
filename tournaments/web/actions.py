"""What the buttons of a tournament's page do, and its chat."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from accounts.api.helpers import View, get_api_user, json_response, parse_body
from accounts.authentication import authenticate_request
from accounts.exceptions import Denied
from accounts.models import User
from game.live_pages.chat import ChatRequest
from tournaments import selectors, services
from tournaments.models import Tournament
from tournaments.web.display import TournamentDisplay


def _button_view(act: Callable[..., Tournament | str | None]) -> View:
    """Make a view that acts, and returns to the tournament's page with any refusal.

    If `act` returns a tournament or a path, the view leads there instead.
    """

    @require_POST
    @wraps(act)
    def view(request: HttpRequest, code: str, **arguments: Any) -> HttpResponse:
        user = authenticate_request(request)
        tournament = selectors.find_tournament(request, user, code)
        try:
            return redirect(act(tournament, user, **arguments) or tournament)
        except Denied as error:
            messages.error(request, error.message)
            return redirect(tournament)

    return view


@_button_view
def withdraw(tournament: Tournament, user: User) -> None:
    services.withdraw(tournament, user, user)


@_button_view
def start_round(tournament: Tournament, user: User, number: int) -> str | None:
    """Start a round, and take an organiser who plays in it straight to their table."""
    services.start_round(tournament, user, number)
    tournament.refresh_from_db()
    display = TournamentDisplay(selectors.load_overview(tournament))
    player = display.players_by_user.get(user.pk)
    table = player and display.find_own_table(player)
    return reverse("table", args=[table.code]) if table else None


set_paused = _button_view(services.set_paused)
set_rounds = _button_view(services.set_rounds)
run_again = _button_view(services.run_again)


def post_chat_line(request: HttpRequest, code: str) -> HttpResponse:
    user = get_api_user(request)
    tournament = selectors.find_tournament(request, user, code)
    services.post_chat_line(tournament, user, parse_body(request, ChatRequest).text)
    return json_response({}, 201)


def report_chat_line(request: HttpRequest, code: str, line: int) -> HttpResponse:
    user = get_api_user(request)
    services.report_chat_line(selectors.find_tournament(request, user, code), user, line)
    return json_response({})


def delete_chat_line(request: HttpRequest, code: str, line: int) -> HttpResponse:
    user = get_api_user(request)
    services.delete_chat_line(selectors.find_tournament(request, user, code), user, line)
    return json_response({})
