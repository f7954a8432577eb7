"""The request to open a table, and its validation."""

from typing import Annotated, Any

from django.utils.translation import gettext as _
from msgspec import Meta, structs

from accounts.api.helpers import RequestBody
from accounts.exceptions import Denied
from game.localization import to_denied
from game.rules import get_rules
from game.rules.options import resolve_options
from game.rules.refusal import Refusal
from game.tables.chat import strip_unprintable
from game.tables.state import Terms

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
    terms.update(options=options, turn_seconds=turn_seconds, title=strip_unprintable(request.title))
    return Terms(**terms).restrict_to_policy()
