"""The home page, and the forms that lead to a table."""

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from accounts.authentication import get_user_or_none
from accounts.exceptions import Denied
from accounts.guests import get_user_or_create_guest
from accounts.points import rewards
from accounts.ranking.leaderboards import get_leaders
from clubs.selectors import find_club, is_club_code
from game.lessons import LESSONS
from game.rules import GAMES
from game.rules.interface import AnyRules
from game.schemas import normalize_code
from game.selectors import find_table, get_rules_or_404
from lobby import new_tables, overview, saved_choices
from lobby.forms import ComputerForm, NewTableForm, OneScreenForm, TableForm
from lobby.quick_match.services import prepare_for_queue
from lobby.saved_choices import bind_saved_values
from tournaments.selectors import find_tournament, is_tournament_code

_FORMS = {kind.company: kind for kind in (TableForm, ComputerForm, OneScreenForm)}


@never_cache
def home(request: HttpRequest, problem: Denied | None = None) -> HttpResponse:
    user = get_user_or_none(request)
    boards = [rules for rules in GAMES.values() if rules.is_board_game]
    context = {
        "games": [bind_saved_values(request, ComputerForm, rules) for rules in GAMES.values()],
        "boards": boards,
        "one_screen": bind_saved_values(request, OneScreenForm, boards[0]),
        "gifts": user and rewards.get_unclaimed_rewards(user, user.points),
        "leaders": get_leaders(),
        "lessons": LESSONS,
        "opponent_tables": user and overview.get_opponent_tables(user),
        "problem": problem and problem.message,
        "seated_at": overview.get_own_tables(user),
        **saved_choices.get_level_context(request),
    }
    return render(request, "lobby/home.html", context, status=problem.status if problem else 200)


@require_POST
def play_computer(request: HttpRequest) -> HttpResponse:
    rules = get_rules_or_404(request.POST.get("game", ""))
    try:
        return redirect(_open_table(request, bind_saved_values(request, ComputerForm, rules)))
    except Denied as error:
        return home(request, error)


@require_POST
def play_on_one_screen(request: HttpRequest) -> HttpResponse:
    """Start from the home page, with its two names and last time's rules."""
    rules = get_rules_or_404(request.POST.get("game", ""))
    saved = bind_saved_values(request, OneScreenForm, rules).cleaned_data
    return _submit_or_show(request, OneScreenForm(rules, saved | request.POST.dict()))


@require_POST
def start_quick_match(request: HttpRequest) -> HttpResponse:
    rules = get_rules_or_404(request.POST.get("game", ""))
    try:
        in_play = prepare_for_queue(get_user_or_create_guest(request))
    except Denied as error:
        return home(request, error)
    return redirect("table", in_play.code) if in_play else redirect("waiting", rules.name)


@never_cache
def new_table(request: HttpRequest, game: str) -> HttpResponse:
    rules = get_rules_or_404(game)
    kind = _FORMS.get(request.GET.get("with", ""), TableForm)
    initial = saved_choices.get_saved_values(request, kind, rules)
    return _submit_or_show(request, kind(rules, request.POST or None, initial))


def join_by_code(request: HttpRequest) -> HttpResponse:
    code = normalize_code(request.GET.get("code", ""))
    try:
        if is_club_code(code):
            return redirect(find_club(request, get_user_or_none(request), code))
        if is_tournament_code(code):
            return redirect(find_tournament(request, get_user_or_none(request), code))
        return redirect("table", find_table(request, get_user_or_none(request), code).code)
    except Denied as error:
        return home(request, error)


def _submit_or_show(request: HttpRequest, form: NewTableForm) -> HttpResponse:
    """Go to the form's table if it is valid and can be opened. Otherwise show the form."""
    if not _is_offered(form, form.rules):
        raise Http404
    problem, status, wanted_code = None, 400 if form.errors else 200, None
    if form.is_valid():
        wanted_code = form.cleaned_data.get("code")
        try:
            return redirect(_open_table(request, form))
        except Denied as error:
            status = error.status
            if error.code in ("code_taken", "too_many_codes"):
                form.add_error("code", error.message)
            else:
                problem = error.message
    user = get_user_or_none(request)
    own_tables = overview.get_own_tables(user)
    context = {
        "form": form,
        "games": [rules for rules in GAMES.values() if _is_offered(form, rules)],
        "last_code": saved_choices.get_last_code(request),
        "own_code": wanted_code if user and overview.is_own_code(user, wanted_code) else None,
        "problem": problem,
        "rules": form.rules,
        "seated_at": [(table, title) for table, title in own_tables if table.phase == "playing"],
        **saved_choices.get_level_context(request),
    }
    return render(request, "lobby/new_table.html", context, status=status)


def _is_offered(form: NewTableForm, rules: AnyRules) -> bool:
    return rules.is_board_game or not isinstance(form, OneScreenForm)


def _open_table(request: HttpRequest, form: NewTableForm) -> str:
    """Open the table of a valid form, remember the choices, and return the table's URL."""
    user, wanted = get_user_or_create_guest(request), form.build_request()
    if isinstance(form, ComputerForm):
        level = saved_choices.remember_level(request)
        table = new_tables.open_computer_table(user, wanted, level, form.seat)
    elif isinstance(form, OneScreenForm):
        table = new_tables.open_one_screen_table(user, wanted)
    else:
        table = new_tables.open_table(request, user, wanted)
    saved_choices.remember_choices(request, form)
    # With `#start`, the table's page sends `ready` at once.
    fragment = None if isinstance(form, TableForm) else "start"
    return reverse("table", args=[table.code], fragment=fragment)
