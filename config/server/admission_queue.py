"""New connections' first requests take turns, one for each round of the event loop.

The loop would otherwise see to all of a crowd's handshakes before the next move.
"""

import asyncio
from collections import deque
from collections.abc import Callable

_waiting: deque[Callable[[], None]] = deque()


def enter(loop: asyncio.AbstractEventLoop, proceed: Callable[[], None]) -> None:
    _waiting.append(proceed)
    if len(_waiting) == 1:
        loop.call_soon(_turn, loop)


def _turn(loop: asyncio.AbstractEventLoop) -> None:
    proceed = _waiting.popleft()
    if _waiting:
        loop.call_soon(_turn, loop)
    proceed()
