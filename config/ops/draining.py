"""Ending a worker without losing a command. Its players come back through another."""

import asyncio
import logging
import os
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from django.conf import settings
from django.db import Error

from game.live.runtime import Runtime, get_runtime
from game.sockets.consumer import OPEN_SOCKETS
from game.storage.leases import has_connections

logger = logging.getLogger(__name__)

COME_BACK = 4503
SOCKETS_SECONDS, DEPARTURES_SECONDS, MOST_SECONDS = 5, 7, 9
"""Counted from when the port closes. Docker kills after 10."""
_TICK_SECONDS = 0.05
_WAVES = 40


class Drain:
    def __init__(self) -> None:
        self.has_begun = False
        self._requests = 0

    @contextmanager
    def held_up(self) -> Iterator[None]:
        """Mark a request that is to be answered before the worker ends."""
        self._requests += 1
        try:
            yield
        finally:
            self._requests -= 1

    async def run(self, stop_accepting: Callable[[], object]) -> None:
        self.has_begun, runtime = True, get_runtime()
        notice = settings.TEAHOUSE_DRAIN_NOTICE_SECONDS
        _end_within(notice + MOST_SECONDS)
        if OPEN_SOCKETS:
            logger.info("Draining %d sockets", len(OPEN_SOCKETS))
        await asyncio.sleep(notice)
        stop_accepting()
        began = time.monotonic()
        await self._see_everyone_off(began + SOCKETS_SECONDS)
        try:
            await _wait_for_departures(runtime, began + DEPARTURES_SECONDS)
            await runtime.stop()
            await runtime.services.clock.give_up_lease()
        except Error as error:
            logger.warning("The lease could not be given up, and will run out: %s", error)

    async def _see_everyone_off(self, give_up_at: float) -> None:
        # In waves, so that the servers that stay are not met by everyone at once.
        wave = max(100, len(OPEN_SOCKETS) // _WAVES)
        while (now := time.monotonic()) < give_up_at:
            await asyncio.sleep(_TICK_SECONDS)
            if not (OPEN_SOCKETS or self._requests):
                return
            # Quiet for a whole tick, so no command waits in the server's own queue either.
            quiet = [s for s in OPEN_SOCKETS if s.idle_since < now and not s.is_closing]
            for socket in quiet[:wave]:
                socket.close_soon(COME_BACK)
        for socket in OPEN_SOCKETS:
            socket.close_soon(COME_BACK)
        await asyncio.sleep(_TICK_SECONDS)


async def _wait_for_departures(runtime: Runtime, give_up_at: float) -> None:
    """A sweeper would store them too, but only a few hundred a second."""
    services = runtime.services
    while time.monotonic() < give_up_at:
        if not await services.database.run(has_connections, services.worker):
            return
        await asyncio.sleep(_TICK_SECONDS)


def _end_within(seconds: float) -> None:
    """A thread that waits for the database cannot be cancelled, and Python would wait for it."""

    def end() -> None:
        logger.error("Draining took over %g s, so the worker ends unfinished", seconds)
        os._exit(1)

    timer = threading.Timer(seconds, end)
    timer.daemon = True
    timer.start()


drain = Drain()
