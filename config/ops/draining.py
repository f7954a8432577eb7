"""Graceful shutdown: finish the commands in flight, and tell clients to reconnect elsewhere."""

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
from game.sockets.base_consumer import OPEN_SOCKETS
from game.storage.leases import has_connections

logger = logging.getLogger(__name__)

RECONNECT_CLOSE_CODE = 4503
# Seconds from when the port closes. Docker kills the process after 10.
CLOSE_SOCKETS_TIMEOUT = 5
_STORE_DISCONNECTS_TIMEOUT = 7
_EXIT_TIMEOUT = 9
_POLL_INTERVAL = 0.05
_CLOSE_BATCHES = 40


class Drain:
    def __init__(self) -> None:
        self.has_begun = False
        self._requests_in_flight = 0

    @contextmanager
    def track_request(self) -> Iterator[None]:
        """Make the drain wait for this request."""
        self._requests_in_flight += 1
        try:
            yield
        finally:
            self._requests_in_flight -= 1

    async def run(self, stop_accepting: Callable[[], object]) -> None:
        self.has_begun, runtime = True, get_runtime()
        notice_seconds = settings.TEAHOUSE_DRAIN_NOTICE_SECONDS
        _force_exit_after(notice_seconds + _EXIT_TIMEOUT)
        if OPEN_SOCKETS:
            logger.info("Draining %d sockets", len(OPEN_SOCKETS))
        await asyncio.sleep(notice_seconds)
        stop_accepting()
        port_closed_at = time.monotonic()
        await self._close_sockets(port_closed_at + CLOSE_SOCKETS_TIMEOUT)
        try:
            await _wait_for_stored_disconnects(runtime, port_closed_at + _STORE_DISCONNECTS_TIMEOUT)
            await runtime.stop()
            await runtime.clock.give_up_lease()
        except Error as error:
            logger.warning("The lease could not be given up, and will run out: %s", error)

    async def _close_sockets(self, deadline: float) -> None:
        """Close each socket once it is idle, and wait for requests. At the deadline, close all."""
        # In batches, so that the other workers do not get every reconnection at once.
        batch_size = max(100, len(OPEN_SOCKETS) // _CLOSE_BATCHES)
        while (now := time.monotonic()) < deadline:
            await asyncio.sleep(_POLL_INTERVAL)
            if not (OPEN_SOCKETS or self._requests_in_flight):
                return
            # A socket that was idle for the whole sleep has no command queued in the ASGI server.
            idle = [each for each in OPEN_SOCKETS if each.idle_since < now and not each.is_closing]
            for socket in idle[:batch_size]:
                socket.close_soon(RECONNECT_CLOSE_CODE)
        for socket in OPEN_SOCKETS:
            socket.close_soon(RECONNECT_CLOSE_CODE)
        await asyncio.sleep(_POLL_INTERVAL)


async def _wait_for_stored_disconnects(runtime: Runtime, deadline: float) -> None:
    """Wait until the database lists no socket of this worker.

    Another worker's sweeper would store the disconnects too, but only a few hundred a second.
    """
    while time.monotonic() < deadline:
        if not await runtime.database.run(has_connections, runtime.worker_id):
            return
        await asyncio.sleep(_POLL_INTERVAL)


def _force_exit_after(seconds: float) -> None:
    """Start a timer that kills the process. A normal exit would wait for a stuck query."""

    def force_exit() -> None:
        logger.error("Draining took over %g s, so the worker ends unfinished", seconds)
        os._exit(1)

    timer = threading.Timer(seconds, force_exit)
    timer.daemon = True
    timer.start()


drain = Drain()
