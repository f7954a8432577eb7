"""A table as someone asks for it, and the check of what they ask."""

from typing import Annotated, Any

from django.utils.translation import gettext as _
from msgspec import Meta

from accounts.api.endpoints import RequestBody
from accounts.exceptions import Denied
from game.rules import get_rules
from game.rules.options import resolve_options
from game.rules.refusal import Refusal
from game.tables.chat import strip_unprintable
from game.tables.state import Terms
from game.translation import translate_refusal

DEFAULT_STAKE, MAX_STAKE = 10, 100
DEFAULT_TURN_SECONDS = 30
MAX_WATCHERS = 1_000_000
MAX_TITLE_LENGTH = 40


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


def build_terms(wish: TableRequest) -> Terms:
    """Raises Denied."""
    try:
        rules = get_rules(wish.game)
        options = resolve_options(rules.options, wish.options or {})
    except Refusal as refusal:
        raise Denied(refusal.code, translate_refusal(refusal)) from None
    if (wish.total_seconds or wish.one_screen) and not rules.is_board_game:
        raise Denied("bad_request", _("Only board games have total_seconds and one_screen."))
    if wish.total_seconds and wish.turn_seconds:
        raise Denied("bad_request", _("Choose turn_seconds or total_seconds, not both."))
    if wish.increment_seconds and not wish.total_seconds:
        raise Denied("bad_request", _("An increment needs total_seconds."))
    usual_seconds = 0 if wish.total_seconds or wish.one_screen else DEFAULT_TURN_SECONDS
    return Terms(
        game=wish.game,
        options=options,
        turn_seconds=usual_seconds if wish.turn_seconds is None else wish.turn_seconds,
        stake=0 if wish.one_screen else wish.stake,
        public=wish.public and not wish.one_screen,
        max_watchers=wish.max_watchers,
        locked=wish.locked,
        total_seconds=wish.total_seconds,
        increment_seconds=wish.increment_seconds,
        one_screen=wish.one_screen,
        title=strip_unprintable(wish.title),
        rated=wish.rated and not wish.one_screen,
    )
