"""The waiting page, and `/api/quick`, which it polls."""

from typing import TypedDict

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache

from accounts.api.helpers import RequestBody, get_api_user, json_response, parse_body
from accounts.authentication import get_user_or_none
from game.bots.move_request import Level
from game.selectors import get_rules_or_404
from lobby.quick_match import queue, services
from lobby.saved_choices import get_level_context


class QuickRequest(RequestBody):
    game: str
    level: Level | None = None


class QuickAnswer(TypedDict):
    code: str | None
    found: int
    needed: int


@never_cache
def waiting_page(request: HttpRequest, game: str) -> HttpResponse:
    rules = get_rules_or_404(game)
    if get_user_or_none(request) is None:
        return redirect(reverse("home", fragment=game))
    return render(request, "lobby/waiting.html", {"rules": rules, **get_level_context(request)})


def poll_queue(request: HttpRequest) -> HttpResponse:
    user, body = get_api_user(request), parse_body(request, QuickRequest)
    progress = services.find_match(user, body.game, body.level)
    code = progress.table.code if progress.table else None
    return json_response(QuickAnswer(code=code, found=progress.found, needed=progress.needed))


def leave_queue(request: HttpRequest) -> HttpResponse:
    queue.leave(get_api_user(request))
    return json_response({})
