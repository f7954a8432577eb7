"""The request to organise a tournament, and its validation."""

from datetime import datetime, timedelta
from typing import Annotated, Any

from django.utils import timezone
from django.utils.translation import gettext as _
from msgspec import Meta

from accounts.api.helpers import RequestBody
from accounts.exceptions import Denied
from game import schemas
from game.rules import GAMES
from game.schemas import MAX_TITLE_LENGTH, TableRequest
from game.selectors import Terms
from tournaments.models import Tournament

MAX_ROUNDS = 15
MAX_ROUND_ROBIN_PLAYERS = 16
DEFAULT_DEALS, MAX_DEALS = 6, 24
MAX_BREAK_SECONDS = 86_400
MAX_REASON_LENGTH = 200
MAX_DAYS_AHEAD = 365

Format = Tournament.Format


class TournamentRequest(RequestBody):
    game: str
    format: str
    title: str = ""
    rounds: int | None = None
    deals: int | None = None
    options: dict[str, Any] | None = None
    public: bool = True
    rated: bool = True
    break_seconds: int | None = None
    turn_seconds: Annotated[int, Meta(ge=0, le=3600)] | None = None
    total_seconds: Annotated[int, Meta(ge=0, le=3 * 3600)] = 0
    increment_seconds: Annotated[int, Meta(ge=0, le=600)] = 0
    club: str | None = None
    starts_at: Annotated[datetime, Meta(tz=True)] | None = None
    weekly: bool = False


def build_tournament(request: TournamentRequest) -> Tournament:
    """Validate a request, and return the unsaved tournament. Denied's code names the field."""
    clock = request.turn_seconds, request.total_seconds, request.increment_seconds
    wanted = TableRequest(request.game, request.options, *clock, rated=request.rated)
    is_board_game = GAMES[schemas.build_terms(wanted).game].is_board_game
    _validate_format(request.format, is_board_game)
    is_duplicate = request.format == Format.DUPLICATE
    terms = schemas.build_tournament_terms(
        wanted, title="", url="", round=1, duplicate=is_duplicate
    )
    validate_rounds(request.rounds)
    _validate_schedule(request)
    if not 0 <= (request.break_seconds or 0) <= MAX_BREAK_SECONDS:
        message = _("A break lasts from 0 to %(limit)d seconds.")
        raise Denied("bad_break", message % {"limit": MAX_BREAK_SECONDS})
    title = schemas.strip_unprintable(request.title)
    if len(title) > MAX_TITLE_LENGTH:
        message = _("A title may have at most %(limit)d characters.")
        raise Denied("bad_title", message % {"limit": MAX_TITLE_LENGTH})
    return Tournament(
        title=title,
        game=terms.game,
        format=request.format,
        options=terms.options,
        turn_seconds=terms.turn_seconds,
        total_seconds=terms.total_seconds,
        increment_seconds=terms.increment_seconds,
        rated=request.rated,
        public=request.public and request.club is None,
        club=request.club or "",
        starts_at=request.starts_at,
        weekly=request.weekly,
        deals=_clean_deals(request.deals, is_board_game),
        requested_rounds=request.rounds,
        break_seconds=request.break_seconds,
    )


def build_request(tournament: Tournament) -> TournamentRequest:
    """Return the request that makes a tournament with the same settings, but no start time."""
    fields = {name: getattr(tournament, name) for name in TournamentRequest.__struct_fields__}
    fields.update(rounds=tournament.requested_rounds, club=tournament.club or None)
    fields.update(starts_at=None, weekly=False)
    return TournamentRequest(**fields)


def build_table_terms(tournament: Tournament, number: int) -> Terms:
    """Return the terms of each table in a round."""
    clock = tournament.turn_seconds, tournament.total_seconds, tournament.increment_seconds
    wanted = TableRequest(tournament.game, tournament.options, *clock, rated=tournament.rated)
    wanted.club = tournament.club or None
    return schemas.build_tournament_terms(
        wanted,
        title=tournament.title,
        url=tournament.get_absolute_url(),
        round=number,
        matches=tournament.deals,
        duplicate=tournament.is_duplicate,
    )


def validate_rounds(rounds: int | None) -> None:
    if rounds is not None and not 1 <= rounds <= MAX_ROUNDS:
        message = _("A tournament has from 1 to %(limit)d rounds.")
        raise Denied("bad_rounds", message % {"limit": MAX_ROUNDS})


def clean_reason(typed: str) -> str:
    """Return the reason for an organiser's decision, which everyone will read."""
    if not (reason := schemas.strip_unprintable(typed)):
        raise Denied("bad_reason", _("Give a reason. All the players can read it."))
    if len(reason) > MAX_REASON_LENGTH:
        message = _("A reason may have at most %(limit)d characters.")
        raise Denied("bad_reason", message % {"limit": MAX_REASON_LENGTH})
    return reason


def _validate_format(name: str, is_board_game: bool) -> None:
    if name not in Format.values:
        raise Denied("bad_format", _("The format is swiss, round_robin or duplicate."))
    if name == Format.DUPLICATE and is_board_game:
        raise Denied("bad_format", _("Duplicate is for card games: a board game has no deals."))
    if name == Format.ROUND_ROBIN and not is_board_game:
        raise Denied("bad_format", _("A round robin is for board games. Try Swiss or duplicate."))


def _validate_schedule(request: TournamentRequest) -> None:
    now, starts_at = timezone.now(), request.starts_at
    if starts_at and not now < starts_at <= now + timedelta(days=MAX_DAYS_AHEAD):
        message = _("The start must be in the future, and at most %(limit)d days away.")
        raise Denied("bad_start", message % {"limit": MAX_DAYS_AHEAD})
    if request.weekly and not (starts_at and request.club):
        raise Denied("bad_start", _("To repeat each week, it needs a start time and a club."))


def _clean_deals(deals: int | None, is_board_game: bool) -> int:
    if deals is None:
        return 1 if is_board_game else DEFAULT_DEALS
    if is_board_game and deals != 1:
        raise Denied("bad_deals", _("A round of a board game is one game, so it has no deals."))
    if not 1 <= deals <= MAX_DEALS:
        raise Denied(
            "bad_deals", _("A round has from 1 to %(limit)d deals.") % {"limit": MAX_DEALS}
        )
    return deals
