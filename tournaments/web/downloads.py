"""A tournament's results as CSV for spreadsheets, and as TRF for pairing and rating programs."""

from collections.abc import Mapping

from django.http import Http404, HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from accounts.spreadsheets import encode_csv
from accounts.templatetags.account_tags import display_name
from tournaments.history import PlayerId
from tournaments.scoring.score_card import Outcome, RoundScore
from tournaments.web.details import load_display
from tournaments.web.display import PlayerDisplay, TournamentDisplay

_TRF_RESULTS: Mapping[Outcome, str] = {
    "win": "1",
    "draw": "=",
    "loss": "0",
    "forfeit_win": "+",
    "absent": "-",
    "void": "-",
    "bye": "U",
    "missed": "Z",
}


@require_safe
@never_cache
def download_csv(request: HttpRequest, code: str) -> HttpResponse:
    display = load_display(request, code)
    headings = [_("Place"), _("Player"), _("Status"), _("Points")]
    headings += [str(label.name) for label in display.tiebreaks]
    headings += [_("Round %(round)s") % {"round": number} for number in display.round_numbers]
    content = encode_csv([headings, *map(_build_csv_row, display.standings)])
    return _attach(content, "text/csv", f"tournament-{code}.csv")


@require_safe
@never_cache
def download_trf(request: HttpRequest, code: str) -> HttpResponse:
    display = load_display(request, code)
    if not display.tournament.rules.is_board_game:
        raise Http404
    return _attach(write_trf(display).encode(), "text/plain", f"tournament-{code}.trf")


def write_trf(display: TournamentDisplay) -> str:
    """Return the finished rounds in FIDE's TRF-16. Its `w` is whoever moves first, here Black."""
    tournament = display.tournament
    numbers = {player: number for number, player in enumerate(display.overview.participants, 1)}
    lines = [
        f"012 {tournament}",
        f"042 {timezone.localdate(tournament.created_at):%Y/%m/%d}",
        f"062 {len(numbers)}",
        f"092 Individual: {'Swiss-System' if tournament.format == 'swiss' else 'Round-Robin'}",
        f"XXR {tournament.rounds}",
    ]
    for player, number in numbers.items():
        row = display.players[player]
        rounds = row.standing.card.rounds[: tournament.rounds_played]
        name, points = display_name(row.user), sum(score.points for score in rounds)
        # The fields that are left blank are sex, title, federation, FIDE number and date of birth.
        line = f"001 {number:4}      {name:33.33} {row.participant.rating:4}{points:32.1f}"
        results = "".join(f"  {_write_trf_round(score, numbers)}" for score in rounds)
        lines.append(f"{line} {row.place:4}{results}")
    return "".join(f"{line}\r\n" for line in lines)


def _write_trf_round(score: RoundScore, numbers: Mapping[PlayerId, int]) -> str:
    if score.opponent is None:
        return f"0000 - {_TRF_RESULTS[score.outcome]}"
    return f"{numbers[score.opponent]:4} {'wb'[score.seat]} {_TRF_RESULTS[score.outcome]}"


def _build_csv_row(row: PlayerDisplay) -> list[object]:
    card = row.standing.card
    values = [card.points, *(each.value for each in card.tiebreaks)]
    rounds = [None if score.outcome == "pending" else score.points for score in card.rounds]
    status = row.participant.get_status_display()
    return [row.place, display_name(row.user), status, *values, *rounds]


def _attach(content: bytes, content_type: str, name: str) -> HttpResponse:
    headers = {"Content-Disposition": f'attachment; filename="{name}"'}
    return HttpResponse(content, content_type=f"{content_type}; charset=utf-8", headers=headers)
