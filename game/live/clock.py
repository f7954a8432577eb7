"""This worker's copy of the site's clock, which a heartbeat to the database keeps current."""

import asyncio
import math
import time
from collections.abc import Callable

from django.db import Error, OperationalError

from game.live.database import DatabaseExecutor, wait_for_database
from game.storage.leases import release_lease
from game.storage.site_clock import OUTAGE_SECONDS, heartbeat

SLOW_HEARTBEAT_SECONDS = 1


class WorkerClock:
    def __init__(self, worker_id: str, on_resume: Callable[[float], None]) -> None:
        """When this worker wakes from a freeze, `on_resume` gets the time at which it froze."""
        self.stalled_since: dict[int, float] = {}
        """For each table that is owed a refund of time, when the fault began."""
        self._worker_id = worker_id
        self._on_resume = on_resume
        # Its own thread: a heartbeat that queued behind other queries would look like an outage.
        self._database = DatabaseExecutor(1)
        self._refreshing = asyncio.Lock()
        self._site_time = 0.0
        self._read_at = -math.inf
        self._is_failing = False

    def estimate(self) -> float:
        """Return the site's time without asking the database. It may not allow for an outage."""
        return self._site_time + time.monotonic() - self._read_at

    async def now(self) -> float:
        """Return the site's time, asking the database first if there may have been an outage."""
        if self._is_stale():
            try:
                await wait_for_database(self._refresh_if_stale(), OUTAGE_SECONDS)
            except Error:
                self._is_failing = True
                raise
        return self.estimate()

    async def send_heartbeat(self) -> None:
        """Renew this worker's lease, and read the site's time."""
        site_time, self._read_at = await self._database.run(self._read_site_time)
        previous, self._site_time = self._site_time, site_time
        self._is_failing = False
        if site_time - previous > OUTAGE_SECONDS:
            self._on_resume(previous)

    async def give_up_lease(self) -> None:
        # On the heartbeat's thread, so that a heartbeat still under way cannot renew the lease.
        await self._database.run(release_lease, self._worker_id)

    def _is_stale(self) -> bool:
        return time.monotonic() - self._read_at > OUTAGE_SECONDS

    async def _refresh_if_stale(self) -> None:
        async with self._refreshing:
            if self._is_stale():
                # Fail at once. The regular heartbeat will notice when the database is back.
                if self._is_failing:
                    raise OperationalError("the last heartbeat failed")
                await self.send_heartbeat()

    def _read_site_time(self) -> tuple[float, float]:
        """Return the site's time, and the monotonic time at which it was read."""
        for _attempt in range(2):
            asked_at = time.monotonic()
            site_time = heartbeat(self._worker_id, bool(self.stalled_since))
            # A slow answer may be out of date, so it is worth one more try.
            if (read_at := time.monotonic()) - asked_at < SLOW_HEARTBEAT_SECONDS:
                break
        return site_time, read_at
