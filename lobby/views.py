"""The home page, and the forms on it that lead to a table."""

import unicodedata

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from accounts.authentication import get_user_or_none
from accounts.exceptions import Denied
from accounts.guests import get_user_or_create_guest
from accounts.models import User
from accounts.points import rewards
from game.lessons import LESSONS
from game.models import Table
from game.rules import GAMES
from game.schemas import TableRequest
from game.selectors import find_table, get_rules_or_404
from lobby.computer_levels import get_level_context, remember_level
from lobby.forms import TableForm
from lobby.new_tables import open_table_against
from lobby.quick_match.services import prepare_for_queue


@never_cache
def home(request: HttpRequest, problem: Denied | None = None) -> HttpResponse:
    user = get_user_or_none(request)
    context = {
        "games": GAMES.values(),
        "gifts": user and rewards.get_unclaimed_rewards(user, user.points),
        "lessons": LESSONS,
        "problem": problem and problem.message,
        "seated_at": _get_own_tables(user),
        **get_level_context(request),
    }
    return render(request, "lobby/home.html", context, status=problem.status if problem else 200)


@require_POST
def play_computer(request: HttpRequest) -> HttpResponse:
    rules = get_rules_or_404(request.POST.get("game", ""))
    # No clock at a board: no person is waiting, and a slow move would lose the match.
    wanted = TableRequest(rules.name, turn_seconds=0 if rules.is_board_game else None)
    try:
        user = get_user_or_create_guest(request)
        return redirect(open_table_against("computer", user, wanted, remember_level(request)))
    except Denied as error:
        return home(request, error)


@require_POST
def start_quick_match(request: HttpRequest) -> HttpResponse:
    rules = get_rules_or_404(request.POST.get("game", ""))
    try:
        in_play = prepare_for_queue(get_user_or_create_guest(request))
    except Denied as error:
        return home(request, error)
    remember_level(request)
    return redirect("table", in_play.code) if in_play else redirect("waiting", rules.name)


@never_cache
def new_table(request: HttpRequest, game: str) -> HttpResponse:
    form = TableForm(get_rules_or_404(game), request.POST or None)
    problem, status = None, 400 if form.errors else 200
    if form.is_valid():
        try:
            user, opponents = get_user_or_create_guest(request), request.POST.get("company", "")
            wanted, level = form.build_request(opponents), remember_level(request)
            return redirect(open_table_against(opponents, user, wanted, level))
        except Denied as error:
            problem, status = error.message, error.status
    own_tables = _get_own_tables(get_user_or_none(request))
    in_play = [(table, title) for table, title in own_tables if table.phase == "playing"]
    context = {"form": form, "rules": form.rules, "problem": problem, "seated_at": in_play}
    context |= get_level_context(request)
    return render(request, "lobby/new_table.html", context, status=status)


def join_by_code(request: HttpRequest) -> HttpResponse:
    code = "".join(unicodedata.normalize("NFKC", request.GET.get("code", "")).split())
    try:
        return redirect("table", find_table(request, get_user_or_none(request), code).code)
    except Denied as error:
        return home(request, error)


def _get_own_tables(user: User | None) -> list[tuple[Table, str]]:
    """Return the tables at which the user has a seat, each with its game's title."""
    tables = user.seated_at.order_by("-pk") if user else []
    return [(table, GAMES[table.game].title) for table in tables]
