"""Tuning Python's garbage collector, so that it seldom pauses a worker with many sockets.

A full collection pauses everything while it walks every socket, and by default it runs most often
just when many clients connect. Here it runs only once the old garbage, which nothing else frees, is
estimated to equal the memory of the open sockets.

Young objects are collected on a timer. Python counts only the growth in objects, so during steady
play it would let every table's state gather for one long collection. Those that survive become old.
Django's requests leave reference cycles, so the timer prefers a moment with no request under way.
"""

import gc
import time
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeAlias

from game.live.runtime import Runtime
from game.sockets.base_consumer import OPEN_SOCKETS, SOCKET_COUNTS

_Receive: TypeAlias = Callable[[], Awaitable[Any]]

_UNREACHABLE_THRESHOLD = 2**30
_BYTES_PER_SOCKET = 25 * 2**10
_BYTES_PER_REQUEST = 64 * 2**10
"""Not counting the body, which may stay in the same reference cycle."""
_MIN_SOCKET_COUNT = 200
_CHECK_SECONDS = 0.25
_QUIET_MOMENT_TIMEOUT = 2
"""How long a collection waits for no request to be under way."""


class GarbageCollector:
    def __init__(self) -> None:
        self.bytes_per_closed_socket = _BYTES_PER_SOCKET
        """A server whose sockets leave no reference cycles sets this to 0."""
        self.longest_pause = 0.0
        self._request_count = self._old_request_bytes = self._freed_bytes = 0
        self._collected_at = self._pause_started_at = 0.0

    @contextmanager
    def track_request(self, receive: _Receive) -> Iterator[_Receive]:
        """Yield a `receive` that measures the body, in case the request becomes old garbage."""
        size, collected_at = _BYTES_PER_REQUEST, self._collected_at

        async def receive_and_count() -> Any:
            nonlocal size
            message = await receive()
            size += len(message.get("body", b""))
            return message

        self._request_count += 1
        try:
            yield receive_and_count
        finally:
            self._request_count -= 1
            if self._collected_at != collected_at or size > 2 * _BYTES_PER_REQUEST:
                # The server, too, may have kept a large body while it arrived.
                self._old_request_bytes += size

    def start(self, runtime: Runtime) -> None:
        """Leave to Python only the collection of the very youngest objects."""
        gc.freeze()
        gc.set_threshold(10_000, _UNREACHABLE_THRESHOLD, _UNREACHABLE_THRESHOLD)
        gc.callbacks.append(self._time_pause)
        runtime.tasks.repeat(self.collect_if_due, _CHECK_SECONDS)

    async def collect_if_due(self) -> None:
        old_bytes = SOCKET_COUNTS["closed"] * self.bytes_per_closed_socket + self._old_request_bytes
        used_bytes = max(len(OPEN_SOCKETS), _MIN_SOCKET_COUNT) * _BYTES_PER_SOCKET
        is_full = old_bytes - self._freed_bytes >= used_bytes
        is_overdue = time.monotonic() - self._collected_at >= _QUIET_MOMENT_TIMEOUT
        if is_full or is_overdue or not self._request_count:
            gc.collect(2 if is_full else 1)
            self._collected_at = time.monotonic()
        if is_full:
            self._freed_bytes = old_bytes

    def _time_pause(self, phase: str, _details: object) -> None:
        if phase == "start":
            self._pause_started_at = time.monotonic()
        else:
            self.longest_pause = max(self.longest_pause, time.monotonic() - self._pause_started_at)


collector = GarbageCollector()
