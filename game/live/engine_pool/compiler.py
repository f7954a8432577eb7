"""Compiling the engines into numba's cache, in a process of its own, while the others search."""

import logging
from collections.abc import Awaitable, Callable, Iterable

from game import bots
from game.live.engine_pool.process import Workshop, result_of

logger = logging.getLogger(__name__)

NICENESS = 10
COMPILE_TIMEOUT = 1800
"""A slow machine that is also busy takes minutes."""


class EngineCompiler:
    def __init__(self, games: Iterable[str], on_compiled: Callable[[str], Awaitable[None]]) -> None:
        self._pending = list(games)
        self._on_compiled = on_compiled
        self._wanted: set[str] = set()
        self._current: str | None = None
        self._process = Workshop(NICENESS)

    def prioritise(self, game: str) -> None:
        """Put a game before those that nobody has asked for, even one that is under way."""
        if game not in self._pending or game in self._wanted:
            return
        self._wanted.add(game)
        self._pending.sort(key=lambda pending: pending not in self._wanted)
        if self._current not in (None, self._pending[0]):
            # The functions that are finished stay in the cache.
            self._replace_process()

    async def run(self) -> None:
        try:
            while self._pending:
                await self._compile(self._pending[0])
        finally:
            self._process.close()

    async def _compile(self, game: str) -> None:
        process, self._current = self._process, game
        try:
            await result_of(process.submit(bots.load_engine, game), COMPILE_TIMEOUT)
        except Exception as error:
            if process is self._process:
                logger.error("The engine of %s failed, so it has plain players: %r", game, error)
                self._pending.remove(game)
                self._replace_process()
        else:
            self._pending.remove(game)
            self._current = None
            await self._on_compiled(game)

    def _replace_process(self) -> None:
        self._process.close()
        self._process, self._current = Workshop(NICENESS), None
