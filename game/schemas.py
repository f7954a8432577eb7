"""The request to open a table, and its validation."""

import re
import unicodedata
from dataclasses import replace
from typing import Annotated, Any

from django.conf import settings
from django.utils.translation import gettext as _
from msgspec import Meta, structs

from accounts.api.helpers import RequestBody
from accounts.exceptions import Denied
from game.localization import to_denied
from game.rules import get_rules
from game.rules.options import resolve_options
from game.rules.refusal import Refusal
from game.tables.chat import strip_unprintable as strip_unprintable
from game.tables.series_state import TournamentTerms
from game.tables.state import Terms

DEFAULT_STAKE, MAX_STAKE = 10, 100
DEFAULT_TURN_SECONDS = 30
MAX_WATCHERS = 1_000_000
MAX_TITLE_LENGTH = 40
MAX_SIDE_NAME_LENGTH = 20


class TableRequest(RequestBody):
    game: str
    options: dict[str, Any] | None = None
    turn_seconds: Annotated[int, Meta(ge=0, le=3600)] | None = None
    total_seconds: Annotated[int, Meta(ge=0, le=3 * 3600)] = 0
    increment_seconds: Annotated[int, Meta(ge=0, le=600)] = 0
    stake: Annotated[int, Meta(ge=0, le=MAX_STAKE)] = DEFAULT_STAKE
    public: bool = True
    max_watchers: Annotated[int, Meta(ge=0, le=MAX_WATCHERS)] | None = None
    locked: bool = False
    one_screen: bool = False
    title: Annotated[str, Meta(max_length=MAX_TITLE_LENGTH)] = ""
    rated: bool = True
    names: tuple[Annotated[str, Meta(max_length=MAX_SIDE_NAME_LENGTH)], ...] = ()
    keep_colours: bool = False
    code: str | int | None = None
    club: str | None = None


def normalize_code(typed: str) -> str:
    """Return a table's code as people type it, without spaces or full-width digits."""
    return "".join(unicodedata.normalize("NFKC", typed).split())


def clean_code(requested: str | int | None) -> str | None:
    """Return the code that a creator asked for, or None for a random one. Raises Denied."""
    code = "" if requested is None else normalize_code(str(requested))
    if code and not re.fullmatch("[0-9]{6}", code):
        raise Denied("bad_code", _("A table number has six digits."))
    return code or None


def build_terms(request: TableRequest) -> Terms:
    """Validate a request and fill in its defaults. Raises Denied."""
    try:
        rules = get_rules(request.game)
        options = resolve_options(rules.options, request.options or {})
    except Refusal as refusal:
        raise to_denied(refusal) from None
    if (request.total_seconds or request.one_screen) and not rules.is_board_game:
        raise Denied("bad_request", _("Only board games have total_seconds and one_screen."))
    if request.total_seconds and request.turn_seconds:
        raise Denied("bad_request", _("Choose turn_seconds or total_seconds, not both."))
    if request.increment_seconds and not request.total_seconds:
        raise Denied("bad_request", _("An increment needs total_seconds."))
    default_seconds = 0 if request.total_seconds or request.one_screen else DEFAULT_TURN_SECONDS
    turn_seconds = default_seconds if request.turn_seconds is None else request.turn_seconds
    terms = structs.asdict(request)
    del terms["code"]
    terms.update(options=options, turn_seconds=turn_seconds, title=strip_unprintable(request.title))
    terms.update(names=_clean_names(request))
    return Terms(**terms).restrict_to_policy()


def build_tournament_terms(
    request: TableRequest,
    *,
    title: str,
    url: str,
    round: int,  # noqa: A002
    matches: int = 1,
    duplicate: bool = False,
) -> Terms:
    """Return the terms of a round's tables. `url` is the event's page. Raises Denied."""
    terms = build_terms(request)
    if terms.one_screen or not (terms.turn_seconds or terms.total_seconds):
        raise Denied("bad_clock", _("A tournament needs a clock, so that every round ends."))
    if get_rules(terms.game).is_board_game and (duplicate or matches != 1):
        raise Denied("bad_request", _("Only card games have deals, or can be played as duplicate."))
    if duplicate and terms.options.get("winner_leads"):
        message = _("In duplicate the last winner cannot lead, as the tables would then differ.")
        raise Denied("bad_request", message)
    tournament = TournamentTerms(
        url,
        round,
        matches,
        duplicate,
        settings.TEAHOUSE_TOURNAMENT_START_SECONDS,
        settings.TEAHOUSE_TOURNAMENT_PAUSE_SECONDS,
    )
    terms = replace(terms, title=strip_unprintable(title), locked=False, tournament=tournament)
    return terms.restrict_to_policy()


def _clean_names(request: TableRequest) -> tuple[str, ...]:
    names = tuple(map(strip_unprintable, request.names))
    if names and (len(names) != 2 or not request.one_screen):
        raise Denied("bad_request", _("names needs one_screen, and exactly two names."))
    if not any(names):
        return ()
    if names[0].casefold() == names[1].casefold():
        raise Denied("bad_name", _("Give the two players different names."))
    return names
