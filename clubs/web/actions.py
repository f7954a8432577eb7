"""What the buttons of a club's pages do."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from accounts.api.helpers import View
from accounts.authentication import authenticate_request
from accounts.exceptions import Denied
from accounts.models import User
from clubs import selectors
from clubs.models import Club
from clubs.services import events, members, nights, tables
from game.schemas import TableRequest
from game.selectors import get_rules_or_404

Act = Callable[..., str | None]


def _button_view(page: str) -> Callable[[Act], View]:
    """Make a view that acts, and goes to the path that `act` returns, or else back to `page`."""

    def decorate(act: Act) -> View:
        @require_POST
        @wraps(act)
        def view(request: HttpRequest, code: str, **arguments: Any) -> HttpResponse:
            user, path = authenticate_request(request), None
            club = selectors.find_membership(request, user, code).club
            try:
                path = act(request, club, user, **arguments)
            except Denied as error:
                messages.error(request, error.message)
            return redirect(path or reverse(page, args=[code]))

        return view

    return decorate


@_button_view("club")
def open_table(request: HttpRequest, club: Club, user: User) -> str:
    """Open a table with the game's usual rules. Back and a second tap lead to the same one."""
    game = get_rules_or_404(request.POST.get("game", "")).name
    own = selectors.list_open_tables(club).filter(creator=user, game=game, phase="waiting")
    table = own.first() or tables.open_table(club, user, TableRequest(game))
    return reverse("table", args=[table.code])


@_button_view("club")
def end_night(request: HttpRequest, club: Club, user: User) -> None:
    nights.end_night(club, user)


@_button_view("club")
def stop_repeating(request: HttpRequest, club: Club, user: User, tournament_id: int) -> None:
    events.stop_repeating(club, user, tournament_id)


@_button_view("club_members")
def rename(request: HttpRequest, club: Club, user: User) -> None:
    members.rename_club(club, user, request.POST.get("club", ""))


@_button_view("club_members")
def set_role(request: HttpRequest, club: Club, user: User, member_id: int) -> None:
    members.set_role(club, user, member_id, request.POST.get("role", ""))


@_button_view("club_members")
def leave(request: HttpRequest, club: Club, user: User) -> str:
    members.leave(club, user)
    return reverse("clubs")
