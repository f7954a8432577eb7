"""Storing the waiting changes of all tables in one transaction (a group commit).

A commit costs as much as several moves. So a worker with many tables in play starts one only every
few milliseconds, and lets changes collect meanwhile. A quiet worker does not pause, and one that
lags pauses for longer.
"""

import asyncio
import time
from typing import TypeAlias

from django.db import OperationalError

from game.live import metrics
from game.live.database import OUTAGE_ERRORS, DatabaseExecutor
from game.live.tasks import take_all
from game.storage import event_store
from game.storage.event_store import TableChange

INTERVAL_PER_TABLE = 0.0001
MIN_INTERVAL, MAX_INTERVAL = 0.005, 0.012
"""Seconds from one commit to the next. Below the minimum there is no pause at all."""
MAX_LAG_PAUSE = 0.05
MAX_BATCH_SIZE = 250
"""These two let other writers have SQLite's one lock, heartbeats above all, however busy we are."""
BATCH_LOCK_TIMEOUT = 0.25
"""How long a batch waits for a lock before the changes that need it are set aside."""
DEADLOCK_RETRIES = 3
_NO_WAIT = 0.001
_DEADLOCK, _LOCK_NOT_AVAILABLE = "40P01", "55P03"

_Queued: TypeAlias = tuple[TableChange, asyncio.Future[bool]]


class CommitQueue:
    def __init__(self) -> None:
        self._queue: asyncio.Queue[_Queued] = asyncio.Queue()
        self._database = DatabaseExecutor(1, keeps_connection=True)
        # Changes that need a lock which another process holds get their own queue and thread.
        self._blocked_queue: asyncio.Queue[_Queued] = asyncio.Queue()
        self._blocked_database = DatabaseExecutor(1)
        self._batch_is_open = asyncio.Event()
        self._batch_is_open.set()
        self._end_pause = asyncio.Event()
        self._current_second = 0
        self._tables_this_second: set[int] = set()
        self._table_count_last_second = 0

    async def wait_for_next_batch(self, is_urgent: bool) -> None:
        """Wait out the pause between commits, or end it if `is_urgent`.

        Commands take less CPU when they are all handled together, just before their commit.
        """
        if is_urgent:
            self._end_pause.set()
        await self._batch_is_open.wait()

    async def store(self, change: TableChange) -> bool:
        """Store a change. Return False if another process changed the table first."""
        result: asyncio.Future[bool] = asyncio.get_running_loop().create_future()
        self._queue.put_nowait((change, result))
        return await result

    async def run(self) -> None:
        await asyncio.gather(self._run_main_queue(), self._run_blocked_queue())

    async def _run_main_queue(self) -> None:
        while True:
            batch = await take_all(self._queue, MAX_BATCH_SIZE)
            interval, started_at = self._update_interval(batch), time.monotonic()
            if interval > MIN_INTERVAL or len(batch) == MAX_BATCH_SIZE:
                self._batch_is_open.clear()
            await self._commit(batch, BATCH_LOCK_TIMEOUT)
            if not self._batch_is_open.is_set():
                duration = time.monotonic() - started_at
                await self._pause(max(interval - duration, min(duration, MAX_LAG_PAUSE)))

    async def _run_blocked_queue(self) -> None:
        while True:
            await self._commit(await take_all(self._blocked_queue), lock_timeout=None)

    def _update_interval(self, batch: list[_Queued]) -> float:
        """Count the batch's tables as active, and return the seconds until the next commit."""
        if (second := int(time.monotonic())) != self._current_second:
            is_next = second == self._current_second + 1
            self._table_count_last_second = len(self._tables_this_second) if is_next else 0
            self._current_second, self._tables_this_second = second, set()
        self._tables_this_second.update(change.table_id for change, _ in batch)
        return min(MAX_INTERVAL, self._table_count_last_second * INTERVAL_PER_TABLE)

    async def _pause(self, seconds: float) -> None:
        timer = asyncio.get_running_loop().call_later(seconds, self._end_pause.set)
        await self._end_pause.wait()
        timer.cancel()
        self._end_pause.clear()
        self._batch_is_open.set()
        # Let the waiting commands run and queue their changes.
        await asyncio.sleep(0)

    async def _commit(self, batch: list[_Queued], lock_timeout: float | None) -> None:
        """Store a batch and resolve its futures. Only the blocked queue has no `lock_timeout`."""
        changes = [change for change, _ in batch]
        database = self._database if lock_timeout else self._blocked_database
        try:
            with metrics.commits.measure_duration():
                stored = await database.run(_commit_retrying_deadlock, changes, lock_timeout)
        except Exception as error:
            if lock_timeout and _get_sqlstate(error) == _LOCK_NOT_AVAILABLE:
                await self._isolate_blocked_changes(batch)
            else:
                await self._handle_failure(batch, lock_timeout, error)
            return
        metrics.commits.record_success(changes, stored)
        for (_, result), was_stored in zip(batch, stored, strict=True):
            if not result.done():
                result.set_result(was_stored)

    async def _isolate_blocked_changes(self, batch: list[_Queued]) -> None:
        """Halve the batch until all is stored but the changes that need the lock."""
        if len(batch) == 1:
            self._blocked_queue.put_nowait(batch[0])
            return
        for half in batch[: len(batch) // 2], batch[len(batch) // 2 :]:
            await self._commit(half, _NO_WAIT)

    async def _handle_failure(
        self, batch: list[_Queued], lock_timeout: float | None, error: Exception
    ) -> None:
        is_outage = isinstance(error, OUTAGE_ERRORS)
        metrics.commits.record_failure(is_outage)
        if len(batch) > 1 and not is_outage:
            # The database works, so some change is faulty. Store each alone, and only it fails.
            for queued in batch:
                await self._commit([queued], lock_timeout)
            return
        for _, result in batch:
            if not result.done():
                result.set_exception(error)


def _commit_retrying_deadlock(changes: list[TableChange], lock_timeout: float | None) -> list[bool]:
    # PostgreSQL ends a deadlock by rolling us back. Our retry may take the locks again before the
    # other transaction has woken, and so deadlock again.
    for _retry in range(DEADLOCK_RETRIES):
        try:
            return event_store.commit_changes(changes, lock_timeout)
        except OperationalError as error:
            if _get_sqlstate(error) != _DEADLOCK:
                raise
    return event_store.commit_changes(changes, lock_timeout)


def _get_sqlstate(error: Exception) -> str | None:
    return getattr(error.__cause__, "sqlstate", None)
