"""Asking the computer what it would play in a position."""

import threading
from datetime import timedelta

from asgiref.sync import async_to_sync
from django.conf import settings
from django.http import HttpRequest
from django.utils.translation import gettext as _

from accounts.authentication import authenticate_request, get_bearer_token, get_user_or_none
from accounts.exceptions import Denied
from accounts.throttle import Throttle, get_client_address
from game.live.engine_pool.pool import RankedMoves
from game.live.runtime import get_runtime
from game.schemas import build_terms
from game.storage.limits import get_default_table_limits
from game.tables import events
from game.tables.change import PendingChange
from game.tables.reducer import replay_events
from game.tables.state import Level, TableState
from game.web.replays.practice import resume, wish_for
from game.web.replays.replay import Replay

_askers = threading.BoundedSemaphore(2)
"""Each holds one of a process's few places for pages, and shortens the searches of live tables."""


def count_question(request: HttpRequest) -> None:
    user = authenticate_request(request) if get_bearer_token(request) else get_user_or_none(request)
    asker = f"user {user.pk}" if user else get_client_address(request)
    most = settings.TEAHOUSE_SUGGESTIONS_PER_MINUTE
    throttle = Throttle(f"suggestions:{asker}", most, timedelta(minutes=1))
    if not throttle.try_consume():
        message = _("You may ask the computer %(limit)d times a minute. Wait a little.")
        raise Denied("too_many_suggestions", message % {"limit": most}, 429)


def suggest(script: Replay, level: Level) -> RankedMoves:
    """Return moves for the seat on turn, best first, from its view alone. Raises Denied."""
    opened = events.LoggedEvent(1, 0, events.Opened(build_terms(wish_for(script)), 0, ""))
    unstored = PendingChange(replay_events([opened]), 0, get_default_table_limits())
    resume(unstored, script, {}, level)
    if not _askers.acquire(blocking=False):
        raise Denied("computer_busy", _("The computer is busy. Ask again in a moment."), 429)
    try:
        return async_to_sync(_think)(unstored.table)
    finally:
        _askers.release()


async def _think(table: TableState) -> RankedMoves:
    return await get_runtime().services.thinker.answer(table)
