"""Python's garbage collector, tuned so that it seldom stops a server with many sockets.

A full collection stops everything for as long as it takes to walk every socket, and by default it
comes most often while a crowd arrives. Here it comes when closed sockets and answered requests may
have left as much garbage as the open sockets take.
"""

import gc
from collections.abc import Awaitable, Callable
from typing import Any

from game.live import metrics
from game.live.runtime import Runtime
from game.sockets.consumer import OPEN_SOCKETS

_NEVER = 2**30
_SOCKET_BYTES = 25 * 2**10
_REQUEST_BYTES = 16 * 2**10
"""Besides its body, which may stay in the same cycle of references."""
_FEWEST_SOCKETS = 200

_request_bytes = 0


def count_request(receive: Callable[[], Awaitable[Any]]) -> Callable[[], Awaitable[Any]]:
    """Count what an HTTP request will leave behind. Return the `receive` to read it with."""
    global _request_bytes
    _request_bytes += _REQUEST_BYTES

    async def counting() -> Any:
        global _request_bytes
        message = await receive()
        _request_bytes += len(message.get("body", b""))
        return message

    return counting


def tune(runtime: Runtime) -> None:
    collected = 0

    async def collect_if_worth_it() -> None:
        nonlocal collected
        garbage = metrics.sockets["closed"] * _SOCKET_BYTES + _request_bytes
        if garbage - collected >= max(len(OPEN_SOCKETS), _FEWEST_SOCKETS) * _SOCKET_BYTES:
            collected = garbage
            gc.collect()

    gc.freeze()
    gc.set_threshold(10_000, 2, _NEVER)
    runtime.services.tasks.repeat(collect_if_worth_it, 2)
