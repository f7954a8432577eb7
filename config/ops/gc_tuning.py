"""Running Python's garbage collector so that it seldom pauses a worker with many sockets.

A collection pauses everything while it walks the objects. So we collect often, and whenever
that has been slow, we freeze the survivors, which later collections then skip. A frozen object is
still freed with its last reference, but not if it is in a reference cycle. Only when such garbage
is estimated to equal the memory of the open sockets is everything walked again.

Django's requests leave cycles, so a collection prefers a moment with no request under way.
"""

import gc
import time
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeAlias

from game.live.runtime import Runtime
from game.sockets.base_consumer import OPEN_SOCKETS, BaseConsumer

_Receive: TypeAlias = Callable[[], Awaitable[Any]]

_UNREACHABLE_THRESHOLD = 2**30
_BYTES_PER_SOCKET = 25 * 2**10
_BYTES_PER_REQUEST = 64 * 2**10
"""Not counting the body, which may stay in the same reference cycle."""
_BYTES_PER_FREEZE = 2 * 2**10
"""An allowance for whatever the background jobs have under way."""
_MIN_SOCKET_COUNT = 200
_CHECK_SECONDS = 0.1
_MIN_INTERVAL, _MAX_INTERVAL = 0.5, 1.5
"""The time between collections, if no request is under way and if one is."""
_SLOW_SECONDS = 0.005


class GarbageCollector:
    def __init__(self) -> None:
        self.sockets_leave_cycles = True
        self.longest_pause = 0.0
        self._request_count = self._freeze_count = self._frozen_garbage_bytes = 0
        self._frozen_sockets: set[BaseConsumer] = set()
        self._collected_at = self._pause_started_at = 0.0

    @contextmanager
    def track_request(self, receive: _Receive) -> Iterator[_Receive]:
        """Yield a `receive` that measures the body, in case the request is frozen meanwhile."""
        size, freeze_count = _BYTES_PER_REQUEST, self._freeze_count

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
            if self._freeze_count != freeze_count:
                self._frozen_garbage_bytes += size

    def start(self, runtime: Runtime) -> None:
        """Leave to Python only the collection of the youngest objects."""
        gc.freeze()
        gc.set_threshold(10_000, _UNREACHABLE_THRESHOLD, _UNREACHABLE_THRESHOLD)
        gc.callbacks.append(self._time_pause)
        runtime.tasks.repeat(self.collect_if_due, _CHECK_SECONDS)

    async def collect_if_due(self) -> None:
        # If Python has just had to collect the youngest objects, they are piling up fast.
        quiet_interval = 0 if gc.get_count()[1] else _MIN_INTERVAL
        interval = _MAX_INTERVAL if self._request_count else quiet_interval
        if time.monotonic() - self._collected_at < interval:
            return
        frozen_count = len(self._frozen_sockets)
        self._frozen_sockets &= OPEN_SOCKETS
        self._frozen_garbage_bytes += (frozen_count - len(self._frozen_sockets)) * _BYTES_PER_SOCKET
        used_bytes = max(len(OPEN_SOCKETS), _MIN_SOCKET_COUNT) * _BYTES_PER_SOCKET
        if self._frozen_garbage_bytes >= used_bytes:
            self._frozen_garbage_bytes = 0
            gc.unfreeze()
        started_at = time.thread_time()
        gc.collect()
        if time.thread_time() - started_at > _SLOW_SECONDS:
            self._freeze()
        self._collected_at = time.monotonic()

    def _freeze(self) -> None:
        gc.freeze()
        self._freeze_count += 1
        self._frozen_garbage_bytes += _BYTES_PER_FREEZE
        if self.sockets_leave_cycles:
            self._frozen_sockets = set(OPEN_SOCKETS)

    def _time_pause(self, phase: str, _details: object) -> None:
        if phase == "start":
            self._pause_started_at = time.monotonic()
        else:
            self.longest_pause = max(self.longest_pause, time.monotonic() - self._pause_started_at)


collector = GarbageCollector()
