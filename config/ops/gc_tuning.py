"""Tuning Python's garbage collector, so that it seldom pauses a worker with many sockets.

A full collection pauses everything while it walks every socket, and by default it runs most often
just when many clients connect. Here it runs only once the estimated garbage from closed sockets and
finished requests equals the memory of the open sockets.
"""

import gc
from collections.abc import Awaitable, Callable
from typing import Any

from game.live.runtime import Runtime
from game.sockets.base_consumer import OPEN_SOCKETS, SOCKET_COUNTS

_UNREACHABLE_THRESHOLD = 2**30
_BYTES_PER_SOCKET = 25 * 2**10
_BYTES_PER_REQUEST = 16 * 2**10
"""Not counting the body, which may stay in the same reference cycle."""
_MIN_SOCKET_COUNT = 200

_request_bytes = 0


def count_request_bytes(receive: Callable[[], Awaitable[Any]]) -> Callable[[], Awaitable[Any]]:
    """Add a request to the estimate of garbage. Return a `receive` that adds its body too."""
    global _request_bytes
    _request_bytes += _BYTES_PER_REQUEST

    async def receive_and_count() -> Any:
        global _request_bytes
        message = await receive()
        _request_bytes += len(message.get("body", b""))
        return message

    return receive_and_count


def tune_gc(runtime: Runtime) -> None:
    """Turn off automatic full collections, and check every 2 s whether one is due."""
    collected = 0

    async def collect_if_due() -> None:
        nonlocal collected
        garbage = SOCKET_COUNTS["closed"] * _BYTES_PER_SOCKET + _request_bytes
        if garbage - collected >= max(len(OPEN_SOCKETS), _MIN_SOCKET_COUNT) * _BYTES_PER_SOCKET:
            collected = garbage
            gc.collect()

    gc.freeze()
    gc.set_threshold(10_000, 2, _UNREACHABLE_THRESHOLD)
    runtime.tasks.repeat(collect_if_due, 2)
