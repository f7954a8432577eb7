"""Background tasks, which outlive the socket or request that started them."""

import asyncio
import logging
import math
from collections.abc import Awaitable, Callable, Coroutine
from contextvars import Context
from functools import partial, wraps
from typing import Any, TypeVar

from game.live.database import DatabaseExecutor

T = TypeVar("T")

logger = logging.getLogger(__name__)


class BackgroundTasks:
    def __init__(self) -> None:
        self._running: set[asyncio.Task[None]] = set()

    def start(self, coroutine: Coroutine[Any, Any, None]) -> None:
        # An empty context, or the task would inherit its caller's language and request thread.
        task = asyncio.create_task(coroutine, context=Context())
        self._running.add(task)
        task.add_done_callback(self._on_done)

    def repeat(self, job: Callable[[], Awaitable[object]], seconds: float) -> None:
        """Run `job` now, and again `seconds` after each run, even if it fails."""
        self.start(_run_repeatedly(job, seconds))

    def repeat_query(
        self, query: Callable[[], object], database: DatabaseExecutor, seconds: float
    ) -> None:
        """Like `repeat`, for a synchronous function that uses the database."""
        self.repeat(wraps(query)(partial(database.run, query)), seconds)

    async def stop(self) -> None:
        # In a loop, as Python 3.11's `wait_for` can swallow a cancellation.
        while self._running:
            for task in self._running:
                task.cancel()
            await asyncio.wait(self._running, timeout=0.1)

    def _on_done(self, task: asyncio.Task[None]) -> None:
        self._running.discard(task)
        if not task.cancelled() and (error := task.exception()):
            logger.error("A background task failed", exc_info=error)


async def take_all(queue: asyncio.Queue[T], limit: float = math.inf) -> list[T]:
    """Wait for one item, and return it with those queued behind it, up to `limit` in all."""
    batch = [await queue.get()]
    while len(batch) < limit and not queue.empty():
        batch.append(queue.get_nowait())
    return batch


async def _run_repeatedly(job: Callable[[], Awaitable[object]], seconds: float) -> None:
    is_failing = False
    while True:
        try:
            await job()
            is_failing = False
        except Exception:
            # Log an outage once, not every second.
            if not is_failing:
                logger.exception("%s failed, and will be tried again", job.__qualname__)
            is_failing = True
        await asyncio.sleep(seconds)
