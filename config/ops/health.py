"""`/healthz`: whether games can be played through this worker."""

import asyncio
import math
import time
from functools import cache
from typing import Any

from django.conf import settings
from django.db import Error
from django.http import HttpResponse, JsonResponse
from redis import RedisError
from redis.asyncio import Redis

from config.ops.draining import drain
from game.live import metrics
from game.live.runtime import Runtime, get_runtime

_DATABASE_TIMEOUT = 2
_STUCK_COMMIT_SECONDS = 5
_FAILED_COMMIT_SECONDS = 5
"""How long a failed commit is reported. After that, a balancer gives the worker another try."""


async def health_view(scope: Any) -> HttpResponse:
    if problem := await _find_problem():
        return JsonResponse({"status": problem}, status=503)
    if await is_redis_up() is False:
        return JsonResponse({"status": "degraded", "cause": "Redis cannot be reached"})
    return JsonResponse({"status": "ok"})


async def _find_problem() -> str | None:
    """Return why this worker cannot serve games, or None if it can."""
    if drain.has_begun:
        return "draining"
    try:
        # This returns at once if the worker has written to the database in the last seconds.
        await asyncio.wait_for(get_runtime().clock.now(), _DATABASE_TIMEOUT)
    except (Error, TimeoutError):
        return "the database cannot be reached"
    if time.monotonic() - metrics.commits.running_since > _STUCK_COMMIT_SECONDS:
        return "the commit queue is stuck"
    if time.monotonic() - metrics.commits.failed_at < _FAILED_COMMIT_SECONDS:
        return "the database does not store moves"
    return None


async def is_redis_up() -> bool | None:
    """Return whether Redis answers, or None if the site runs without it."""
    return await _get_redis_probe(get_runtime()).is_up() if settings.REDIS_URL else None


class _RedisProbe:
    """Pings Redis, and caches the result for a second."""

    def __init__(self) -> None:
        self._client = Redis.from_url(settings.REDIS_URL)
        self._lock = asyncio.Lock()
        self._pinged_at, self._was_up = -math.inf, False

    async def is_up(self) -> bool:
        async with self._lock:
            if time.monotonic() - self._pinged_at > 1:
                try:
                    self._was_up = bool(await asyncio.wait_for(self._client.ping(), 1))
                except (RedisError, OSError):
                    self._was_up = False
                self._pinged_at = time.monotonic()
        return self._was_up


@cache
def _get_redis_probe(runtime: Runtime) -> _RedisProbe:
    """Return one probe for each runtime, since a Redis client belongs to one event loop."""
    return _RedisProbe()
