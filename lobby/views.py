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
from game.storage.finding import find_table
from game.web.views import rules_or_404
from lobby.forms import TableForm
from lobby.levels import chosen_level, level_names, remember_level
from lobby.opponents import table_for
from lobby.quick_match.services import start as start_quick_match


@never_cache
def home(request: HttpRequest, problem: Denied | None = None) -> HttpResponse:
    user = get_user_or_none(request)
    context = {
        "games": GAMES.values(),
        "gifts": user and rewards.get_unclaimed_rewards(user, user.points),
        "lessons": LESSONS,
        "level": chosen_level(request),
        "levels": level_names(),
        "problem": problem and problem.message,
        "seated_at": _own_tables(user),
    }
    return render(request, "lobby/home.html", context, status=problem.status if problem else 200)


@require_POST
def play_computer(request: HttpRequest) -> HttpResponse:
    rules = rules_or_404(request.POST.get("game", ""))
    # Nobody is kept waiting, and at a board a slow move would lose the match.
    wish = TableRequest(rules.name, turn_seconds=0 if rules.is_board_game else None)
    try:
        user = get_user_or_create_guest(request)
        return redirect(table_for(user, wish, "computer", remember_level(request)))
    except Denied as denial:
        return home(request, denial)


@require_POST
def quick_match(request: HttpRequest) -> HttpResponse:
    rules = rules_or_404(request.POST.get("game", ""))
    try:
        in_play = start_quick_match(get_user_or_create_guest(request))
    except Denied as denial:
        return home(request, denial)
    remember_level(request)
    return redirect("table", in_play.code) if in_play else redirect("waiting", rules.name)


@never_cache
def new_table(request: HttpRequest, game: str) -> HttpResponse:
    form = TableForm(rules_or_404(game), request.POST or None)
    problem, status = None, 400 if form.errors else 200
    if form.is_valid():
        try:
            user, company = get_user_or_create_guest(request), request.POST.get("company", "")
            return redirect(table_for(user, form.wish(company), company, remember_level(request)))
        except Denied as denial:
            problem, status = denial.message, denial.status
    context = {"form": form, "rules": form.rules, "problem": problem}
    context |= {"level": chosen_level(request), "levels": level_names()}
    in_play = [own for own in _own_tables(get_user_or_none(request)) if own[0].phase == "playing"]
    context["seated_at"] = in_play
    return render(request, "lobby/new_table.html", context, status=status)


def join(request: HttpRequest) -> HttpResponse:
    code = "".join(unicodedata.normalize("NFKC", request.GET.get("code", "")).split())
    try:
        return redirect("table", find_table(request, get_user_or_none(request), code).code)
    except Denied as denial:
        return home(request, denial)


def _own_tables(user: User | None) -> list[tuple[Table, str]]:
    """Return the tables at which the user has a seat, each with its game's title."""
    tables = user.seated_at.order_by("-pk") if user else []
    return [(table, GAMES[table.game].title) for table in tables]
