"""The pages under a tournament's: a round, a table, a deal, a player, and the organiser's forms."""

from collections.abc import Callable
from typing import Any

from django import forms
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from accounts.authentication import get_user_or_none
from accounts.exceptions import Denied
from accounts.models import User
from tournaments import selectors, services
from tournaments.models import Tournament
from tournaments.web import player_card
from tournaments.web.deals import build_deal
from tournaments.web.display import TableDisplay, TournamentDisplay
from tournaments.web.forms import CorrectionForm, ReasonForm, RoundsForm, find_field


def load_display(request: HttpRequest, code: str) -> TournamentDisplay:
    tournament = selectors.find_tournament(request, get_user_or_none(request), code)
    return TournamentDisplay(selectors.load_overview(tournament))


@require_safe
@never_cache
def standings_page(request: HttpRequest, code: str) -> HttpResponse:
    return _render(request, "standings", load_display(request, code))


@require_safe
@never_cache
def round_page(request: HttpRequest, code: str, number: int) -> HttpResponse:
    display = _load_with_round(request, code, number)
    return _render(
        request,
        "round",
        display,
        number=number,
        tables=display.list_tables(number),
        byes=display.list_byes(number),
        deal_numbers=display.list_deal_numbers(number),
        proof=_find_proof(display.tournament, number),
    )


@require_safe
@never_cache
def deal_page(request: HttpRequest, code: str, number: int, deal: int) -> HttpResponse:
    display = _load_with_round(request, code, number)
    if display.tournament.is_round_sealed(number):
        message = _("The deals are shown when every table has played them.")
        raise Denied("round_in_play", message, 403)
    if deal not in (deal_numbers := display.list_deal_numbers(number)):
        raise Http404
    return _render(
        request,
        "deal",
        display,
        round=number,
        deal=build_deal(display, number, deal, get_user_or_none(request)),
        deal_numbers=deal_numbers,
        proof=_find_proof(display.tournament, number),
    )


@never_cache
def table_page(request: HttpRequest, code: str, number: int, table: int) -> HttpResponse:
    display = _load_with_round(request, code, number)
    shown = next((t for t in display.list_tables(number) if t.result.number == table), None)
    if shown is None:
        raise Http404
    tournament, user, row = display.tournament, get_user_or_none(request), shown.row
    form = None
    if manager := _get_manager(request, tournament):
        form, is_done = _handle_table_form(request, tournament, manager, shown)
        if is_done:
            return redirect(tournament)
    return _render(
        request,
        "table",
        display,
        table=shown,
        form=form,
        is_seated=user is not None and any(seat.user == user for seat in shown.seats),
        is_sealed=tournament.is_round_sealed(number),
        matches=list(zip(row.matches, row.result.deals, strict=False)),
        notices=[each for each in display.overview.notices if each.pairing_id == row.id],
    )


@never_cache
def player_page(request: HttpRequest, code: str, player: int) -> HttpResponse:
    display = load_display(request, code)
    if (row := display.players.get(player)) is None:
        raise Http404
    tournament, form = display.tournament, None
    if (manager := _get_manager(request, tournament)) and not row.participant.is_removed:
        form = ReasonForm(request.POST or None)
        if _submit(form, lambda data: services.remove_player(tournament, manager, player, **data)):
            return redirect(tournament)
    return _render(
        request,
        "player",
        display,
        row=row,
        form=form,
        rounds=player_card.list_rounds(display, row),
        tiebreaks=player_card.list_tie_breaks(display, row),
        ties=player_card.explain_ties(display, row),
        notices=[each for each in display.overview.notices if each.participant_id == player],
    )


@never_cache
def manage_page(request: HttpRequest, code: str) -> HttpResponse:
    """Let the organiser change the number of rounds, or end or cancel the tournament."""
    display = load_display(request, code)
    tournament, action = display.tournament, request.POST.get("action")
    if (manager := _get_manager(request, tournament)) is None or tournament.is_finished:
        return redirect(tournament)
    rounds_form = RoundsForm(
        request.POST if action == "rounds" else None, initial={"rounds": tournament.rounds}
    )
    form = ReasonForm(request.POST if action in ("end", "cancel") else None)
    stop = services.end_tournament if action == "end" else services.cancel_tournament
    has_changed = _submit(
        rounds_form, lambda data: services.set_rounds(tournament, manager, **data)
    )
    if has_changed or _submit(form, lambda data: stop(tournament, manager, **data)):
        return redirect(tournament)
    return _render(request, "manage", display, form=form, rounds_form=rounds_form)


def _handle_table_form(
    request: HttpRequest, tournament: Tournament, manager: User, table: TableDisplay
) -> tuple[ReasonForm | None, bool]:
    """Return the form that ends the table or corrects its result, and whether it has done so."""
    result, target = table.result, (tournament, manager, table.row.id)
    # The table may have finished since the form to end it was opened.
    if not result.done or request.POST.get("action") == "end":
        form = ReasonForm(request.POST or None)
        return form, _submit(form, lambda data: services.end_table(*target, data["reason"]))
    if tournament.is_cancelled or (tournament.is_duplicate and not result.deals):
        return None, False
    correction = CorrectionForm(tournament, table, request.POST or None)

    def correct(data: dict[str, Any]) -> None:
        services.correct_result(*target, correction.scores, data["reason"], data.get("deal"))

    return correction, _submit(correction, correct)


def _submit(form: forms.Form, act: Callable[[dict[str, Any]], None]) -> bool:
    """Act on a valid form, and return whether that worked. A refusal becomes the form's error."""
    if not form.is_valid():
        return False
    try:
        act(form.cleaned_data)
    except Denied as error:
        form.add_error(find_field(form, error), error.message)
        return False
    return True


def _get_manager(request: HttpRequest, tournament: Tournament) -> User | None:
    """Return the user if they may manage the tournament. Anyone else's form is refused."""
    user = get_user_or_none(request)
    if selectors.can_manage(user, tournament):
        return user
    if request.method == "POST":
        raise Denied("not_organiser", _("Only the organiser may do that."), 403)
    return None


def _load_with_round(request: HttpRequest, code: str, number: int) -> TournamentDisplay:
    display = load_display(request, code)
    if number not in display.round_numbers:
        raise Http404
    return display


def _find_proof(tournament: Tournament, number: int) -> selectors.RoundProof | None:
    return next((p for p in selectors.list_round_proofs(tournament) if p.round == number), None)


def _render(
    request: HttpRequest, page: str, display: TournamentDisplay, **context: object
) -> HttpResponse:
    context |= {"tournament": display.tournament, "display": display}
    status = 400 if request.method == "POST" else 200
    return render(request, f"tournaments/{page}.html", context, status=status)
