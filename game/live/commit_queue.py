"""One transaction stores all that waits, for every table, so a busy server syncs less often."""

import asyncio
import time
from contextlib import suppress
from typing import TypeAlias

from django.db import OperationalError

from game.live import metrics
from game.live.database import OUTAGE_ERRORS, DatabaseExecutor
from game.storage import event_store

LONGEST_PACE_SECONDS = 0.05
"""A commit costs as much as ten moves, so a busy server lets moves gather for up to this long."""
_SHORTEST_PACE_SECONDS = 0.005
_PACE_SECONDS_A_TABLE = 0.0001
BATCH_LOCK_TIMEOUT = 0.25
"""The longest that a lock in another process's hands holds up changes that do not need it."""
_NO_WAIT = 0.001
_DEADLOCK, _LOCK_NOT_AVAILABLE = "40P01", "55P03"

_Waiting: TypeAlias = tuple[event_store.TableChange, asyncio.Future[bool]]


def _sqlstate(error: Exception) -> str | None:
    return getattr(error.__cause__, "sqlstate", None)


def _outlast_deadlock(
    changes: list[event_store.TableChange], lock_timeout: float | None
) -> list[bool]:
    try:
        return event_store.commit_changes(changes, lock_timeout)
    except OperationalError as error:
        if _sqlstate(error) != _DEADLOCK:
            raise
    # PostgreSQL undid our transaction so that the other could finish.
    return event_store.commit_changes(changes, lock_timeout)


async def _take_all(queue: asyncio.Queue[_Waiting]) -> list[_Waiting]:
    batch = [await queue.get()]
    while not queue.empty():
        batch.append(queue.get_nowait())
    return batch


class CommitQueue:
    def __init__(self) -> None:
        self._database = DatabaseExecutor(1)
        self._waiting: asyncio.Queue[_Waiting] = asyncio.Queue()
        # Changes that need a lock which is held elsewhere wait for it apart from the rest.
        self._blocked_database = DatabaseExecutor(1)
        self._blocked: asyncio.Queue[_Waiting] = asyncio.Queue()
        self._about_to_commit = asyncio.Event()
        self._about_to_commit.set()
        self._urgency = asyncio.Event()
        self._busy: set[int] = set()
        self._second = self._were_busy = 0

    async def wait_for_next(self, is_urgent: bool) -> None:
        """Commands cost less when they are decided one after another, just before their commit."""
        if is_urgent:
            self._urgency.set()
        await self._about_to_commit.wait()

    async def store(self, change: event_store.TableChange) -> bool:
        """Return False if another process changed the table first."""
        outcome: asyncio.Future[bool] = asyncio.get_running_loop().create_future()
        self._waiting.put_nowait((change, outcome))
        return await outcome

    async def run(self) -> None:
        await asyncio.gather(self._commit_waiting(), self._commit_blocked())

    async def _commit_blocked(self) -> None:
        while True:
            await self._commit(await _take_all(self._blocked), lock_timeout=None)

    async def _commit_waiting(self) -> None:
        while True:
            batch = await _take_all(self._waiting)
            next_at = time.monotonic() + (pace := self._pace(batch))
            if pace > _SHORTEST_PACE_SECONDS:
                self._about_to_commit.clear()
            await self._commit(batch, BATCH_LOCK_TIMEOUT)
            if not self._about_to_commit.is_set():
                await self._gather(next_at - time.monotonic())

    async def _gather(self, seconds: float) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await self._urgency.wait()
        self._urgency.clear()
        self._about_to_commit.set()
        # Those who waited decide, and join the queue.
        await asyncio.sleep(0)

    def _pace(self, batch: list[_Waiting]) -> float:
        """Return the least time between commits, which grows with the tables that are in play."""
        if (second := int(time.monotonic())) != self._second:
            self._were_busy = len(self._busy) if second == self._second + 1 else 0
            self._second, self._busy = second, set()
        self._busy.update(change.table_id for change, _ in batch)
        return min(LONGEST_PACE_SECONDS, self._were_busy * _PACE_SECONDS_A_TABLE)

    async def _commit(self, batch: list[_Waiting], lock_timeout: float | None) -> None:
        """Without a timeout it is the blocked changes' turn, and they wait as long as any query."""
        changes = [change for change, _ in batch]
        database = self._database if lock_timeout else self._blocked_database
        try:
            with metrics.commits.timing():
                results = await database.run(_outlast_deadlock, changes, lock_timeout)
        except Exception as error:
            if lock_timeout and _sqlstate(error) == _LOCK_NOT_AVAILABLE:
                await self._set_blocked_aside(batch)
            else:
                await self._fail(batch, lock_timeout, error)
            return
        metrics.commits.succeed(changes, results)
        for (_, outcome), won in zip(batch, results, strict=True):
            if not outcome.done():
                outcome.set_result(won)

    async def _set_blocked_aside(self, batch: list[_Waiting]) -> None:
        if len(batch) == 1:
            self._blocked.put_nowait(batch[0])
            return
        for half in batch[: len(batch) // 2], batch[len(batch) // 2 :]:
            await self._commit(half, _NO_WAIT)

    async def _fail(
        self, batch: list[_Waiting], lock_timeout: float | None, error: Exception
    ) -> None:
        is_outage = isinstance(error, OUTAGE_ERRORS)
        metrics.commits.fail(is_outage)
        if len(batch) > 1 and not is_outage:
            # The database works, so one change is at fault. It must not sink the others.
            for waiting in batch:
                await self._commit([waiting], lock_timeout)
            return
        for _, outcome in batch:
            if not outcome.done():
                outcome.set_exception(error)
