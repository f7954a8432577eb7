"""Sending the queued frames of all a worker's sockets, in one task where that is possible."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable

from game.sockets.worker import per_worker


class SharedWriter:
    """Runs the sockets' flushes in turn. If one has to wait, another task takes over the rest.

    A server seldom makes a send wait, and a task for each socket would cost more than its send.
    """

    def __init__(self) -> None:
        self._waiting: deque[Callable[[], Awaitable[None]]] = deque()
        self._tasks: set[asyncio.Task[None]] = set()
        self._is_scheduled = False

    def add(self, flush: Callable[[], Awaitable[None]]) -> None:
        self._waiting.append(flush)
        if not self._is_scheduled:
            self._start_if_needed()

    def _start_if_needed(self) -> None:
        self._is_scheduled = bool(self._waiting)
        if self._waiting:
            task = asyncio.create_task(self._flush_all())
            self._tasks.add(task)
            task.add_done_callback(self._tasks.discard)
            # This runs just after the task has either finished or begun to wait.
            task.get_loop().call_soon(self._start_if_needed)

    async def _flush_all(self) -> None:
        while self._waiting:
            await self._waiting.popleft()()


get_writer = per_worker(SharedWriter)
