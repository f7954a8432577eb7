"""Compiling the engines into numba's cache, one game at a time, in a process of its own."""

import logging
from collections.abc import Awaitable, Callable, Iterable

from game import bots
from game.child_process import EngineProcess, wait_for_job

logger = logging.getLogger(__name__)

NICENESS = 10
COMPILE_TIMEOUT = 1800
"""A slow machine that is also busy takes minutes."""


class EngineCompiler:
    def __init__(self, games: Iterable[str], on_compiled: Callable[[str], Awaitable[None]]) -> None:
        self._pending = list(games)
        self._on_compiled = on_compiled
        self._requested: set[str] = set()
        self._current: str | None = None
        self._process = EngineProcess(NICENESS)

    def prioritise(self, game: str) -> None:
        """Compile this game before any that nobody has asked for, even one that is under way."""
        if game not in self._pending or game in self._requested:
            return
        self._requested.add(game)
        self._pending.sort(key=lambda pending: pending not in self._requested)
        if self._current not in (None, self._pending[0]):
            # Little is lost: the functions that are already compiled stay in the cache.
            self._replace_process()

    async def run(self) -> None:
        try:
            while self._pending:
                await self._compile(self._pending[0])
        finally:
            self._process.kill()

    async def _compile(self, game: str) -> None:
        process, self._current = self._process, game
        try:
            await wait_for_job(process.submit(bots.load_engine, game), COMPILE_TIMEOUT)
        except Exception as error:
            # Otherwise `prioritise` killed it, and the game is still pending.
            if process is self._process:
                logger.error("The engine of %s failed, so it has plain players: %r", game, error)
                self._pending.remove(game)
                self._replace_process()
        else:
            self._pending.remove(game)
            self._current = None
            await self._on_compiled(game)

    def _replace_process(self) -> None:
        self._process.kill()
        self._process, self._current = EngineProcess(NICENESS), None
