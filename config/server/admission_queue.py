"""A queue that admits one new connection in each iteration of the event loop.

Without it, the loop would handle all the handshakes of a burst before the next move.
"""

import asyncio
from collections import deque
from collections.abc import Callable

_waiting: deque[Callable[[], None]] = deque()


def enqueue(admit: Callable[[], None]) -> None:
    _waiting.append(admit)
    if len(_waiting) == 1:
        asyncio.get_running_loop().call_soon(_admit_next)


def _admit_next() -> None:
    admit = _waiting.popleft()
    if _waiting:
        asyncio.get_running_loop().call_soon(_admit_next)
    admit()
