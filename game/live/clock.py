"""This process's reading of the site's clock."""

import asyncio
import math
import time
from collections.abc import Callable

from django.db import Error, OperationalError

from game.live.database import DatabaseExecutor, within
from game.storage import site_clock
from game.storage.leases import release_lease

_SLOW_BEAT_SECONDS = 1


class Clock:
    def __init__(self, worker: str, on_pause: Callable[[float], None]) -> None:
        """`on_pause` is told since when this process was away, if the site's clock ran on."""
        self._worker = worker
        self._on_pause = on_pause
        # A thread to itself: a beat that queued behind other work would look like an outage.
        self._database = DatabaseExecutor(1)
        self._beating = asyncio.Lock()
        self._site_time = 0.0
        self._read_at = -math.inf
        self._is_failing = False
        self.stalled_since: dict[int, float] = {}
        """The tables whose changes this process has failed to store."""

    def estimate(self) -> float:
        return self._site_time + time.monotonic() - self._read_at

    async def now(self) -> float:
        """Return a time that may be acted on: any outage has been taken off it."""
        if self._is_stale():
            try:
                await within(site_clock.OUTAGE_SECONDS, self._catch_up())
            except Error:
                self._is_failing = True
                raise
        return self.estimate()

    async def beat(self) -> None:
        site_time, read_at = await self._database.run(self._read)
        last, self._site_time, self._read_at = self._site_time, site_time, read_at
        self._is_failing = False
        if site_time - last > site_clock.OUTAGE_SECONDS:
            self._on_pause(last)

    async def _catch_up(self) -> None:
        async with self._beating:
            if self._is_stale():
                # The regular beat will notice the database's return. Nobody need queue for it.
                if self._is_failing:
                    raise OperationalError("the last beat failed")
                await self.beat()

    async def give_up_lease(self) -> None:
        """On the beats' own thread, so that one still under way cannot renew it."""
        await self._database.run(release_lease, self._worker)

    def _read(self) -> tuple[float, float]:
        for _attempt in range(2):
            asked_at = time.monotonic()
            site_time = site_clock.heartbeat(self._worker, bool(self.stalled_since))
            # After a wait or a freeze, nobody knows how old the reading is.
            if (read_at := time.monotonic()) - asked_at < _SLOW_BEAT_SECONDS:
                break
        return site_time, read_at

    def _is_stale(self) -> bool:
        return time.monotonic() - self._read_at > site_clock.OUTAGE_SECONDS
