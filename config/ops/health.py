"""`/healthz`: whether games can be played through this worker."""

import asyncio
import math
import time
from functools import cache
from typing import Any

from django.conf import settings
from django.db import Error
from redis import RedisError
from redis.asyncio import Redis

from config.http.body_limit import send_json
from config.ops.draining import drain
from game.live import metrics
from game.live.runtime import Runtime, get_runtime

STUCK_SECONDS = 5
"""Also how long a failed commit counts, so that a worker that was taken out gets another try."""
_PATIENCE_SECONDS = 2


async def health(scope: Any, receive: Any, send: Any) -> None:
    if trouble := await _why_not_playable():
        await send_json(send, 503, {"status": trouble})
    elif await redis_is_up() is False:
        await send_json(send, 200, {"status": "degraded", "cause": "Redis cannot be reached"})
    else:
        await send_json(send, 200, {"status": "ok"})


async def _why_not_playable() -> str | None:
    if drain.has_begun:
        return "draining"
    try:
        # It returns at once if this process has written to the database in the last seconds.
        await asyncio.wait_for(get_runtime().services.clock.now(), _PATIENCE_SECONDS)
    except (Error, TimeoutError):
        return "the database cannot be reached"
    if time.monotonic() - metrics.commits.running_since > STUCK_SECONDS:
        return "the commit queue is stuck"
    if time.monotonic() - metrics.commits.failed_at < STUCK_SECONDS:
        return "the database does not store moves"
    return None


async def redis_is_up() -> bool | None:
    """Return None where the site runs without Redis."""
    return await _probe(get_runtime()).answers() if settings.REDIS_URL else None


class _RedisProbe:
    """It asks at most once a second, however often it is asked."""

    def __init__(self) -> None:
        self._client = Redis.from_url(settings.REDIS_URL)
        self._asking = asyncio.Lock()
        self._asked_at, self._answered = -math.inf, False

    async def answers(self) -> bool:
        async with self._asking:
            if time.monotonic() - self._asked_at > 1:
                try:
                    self._answered = bool(await asyncio.wait_for(self._client.ping(), 1))
                except (RedisError, OSError):
                    self._answered = False
                self._asked_at = time.monotonic()
        return self._answered


@cache
def _probe(runtime: Runtime) -> _RedisProbe:
    return _RedisProbe()
