"""The process that searches. It has low priority, and no table ever depends on it."""

import logging
import math
import time
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Future
from dataclasses import replace
from typing import Any

from game import bots
from game.bots.request import MoveRequest, SearchBudget
from game.live.engine_pool.compiler import NICENESS, EngineCompiler
from game.live.engine_pool.process import Workshop, result_of
from game.live.tasks import Tasks

logger = logging.getLogger(__name__)

MOST_WAITING = 12
PATIENCE_SECONDS = 2.0
"""Less than the pause and the stand-by together, after which another server would step in."""
REST_SECONDS = 30.0
"""Between starts, so that a process that keeps failing costs little."""


class Searcher:
    def __init__(self, tasks: Tasks) -> None:
        self._compiled: set[str] = set()
        self._jobs: dict[Future[Any], float] = {}
        self._start()
        for reason in bots.describe_missing_engines():
            logger.warning("%s", reason)
        self._compiler = EngineCompiler(filter(bots.has_engine, bots.LADDERS), self._load)
        tasks.start(self._compiler.run())

    async def rank_moves(self, question: MoveRequest) -> list[str] | None:
        """Return None while that game's engine is not compiled, or it is overloaded or broken."""
        if question.game not in self._compiled:
            self._compiler.prioritise(question.game)
            return None
        self._jobs = {job: since for job, since in self._jobs.items() if not job.done()}
        delay = time.monotonic() - min(self._jobs.values(), default=math.inf)
        if self._has_failed or delay > REST_SECONDS:
            self._restart_if_rested()
            return None
        if len(self._jobs) >= MOST_WAITING or delay > PATIENCE_SECONDS:
            return None
        # However many wait, their times add up to less than the patience.
        budget = SearchBudget(question.budget.seconds / (1 + len(self._jobs)) ** 2)
        return await self._run(bots.rank_moves, replace(question, budget=budget))

    def stop(self) -> None:
        self._workshop.close()

    async def _load(self, game: str) -> None:
        """Spare the first search the wait. After a restart, that search does the loading."""
        self._compiled.add(game)
        await self._run(bots.load_engine, game)

    async def _run(self, work: Callable[[Any], list[str] | None], task: Any) -> list[str] | None:
        try:
            job = self._workshop.submit(work, task)
            self._jobs[job] = time.monotonic()
            return await result_of(job, PATIENCE_SECONDS)
        except TimeoutError:
            return None
        except Exception as error:
            logger.exception("The search failed, so the computer makes a quick move")
            self._has_failed |= isinstance(error, BrokenExecutor)
            return None

    def _start(self) -> None:
        self._workshop = Workshop(NICENESS)
        self._started_at, self._has_failed, self._jobs = time.monotonic(), False, {}

    def _restart_if_rested(self) -> None:
        if time.monotonic() - self._started_at > REST_SECONDS:
            self.stop()
            self._start()
