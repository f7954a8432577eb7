"""Running searches in a low-priority process. No table ever depends on one finishing."""

import logging
import math
import time
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Future
from dataclasses import replace
from typing import Any

from game import bots
from game.bots.move_request import MoveRequest, SearchBudget
from game.child_process import EngineProcess, wait_for_job
from game.live.engine_pool.compiler import NICENESS, EngineCompiler
from game.live.tasks import BackgroundTasks

logger = logging.getLogger(__name__)

MAX_QUEUED_SEARCHES = 12
SEARCH_TIMEOUT = 2.0
"""Less than the computer's pause plus the standby delay, after which another worker moves."""
RESTART_INTERVAL = 30.0
"""The least time between starts, so that a process that keeps failing costs little."""


class SearchEngine:
    def __init__(self, tasks: BackgroundTasks) -> None:
        self._compiled_games: set[str] = set()
        self._jobs: dict[Future[Any], float] = {}
        """When each job was submitted."""
        self._start_process()
        for reason in bots.describe_missing_engines():
            logger.warning("%s", reason)
        self._compiler = EngineCompiler(filter(bots.has_engine, bots.LADDERS), self._load_engine)
        tasks.start(self._compiler.run())

    async def rank_moves(self, request: MoveRequest) -> list[str] | None:
        """Return moves, best first, or None if the engine is not compiled, too busy or broken."""
        if request.game not in self._compiled_games:
            self._compiler.prioritise(request.game)
            return None
        self._jobs = {job: since for job, since in self._jobs.items() if not job.done()}
        longest_wait = time.monotonic() - min(self._jobs.values(), default=math.inf)
        if self._has_failed or longest_wait > RESTART_INTERVAL:
            self._restart_if_due()
            return None
        if len(self._jobs) >= MAX_QUEUED_SEARCHES or longest_wait > SEARCH_TIMEOUT:
            return None
        # Each search in the queue gets less time, so that together they end within the timeout.
        budget = SearchBudget(request.budget.seconds / (1 + len(self._jobs)) ** 2)
        return await self._run_job(bots.rank_moves, replace(request, budget=budget))

    def stop(self) -> None:
        self._process.kill()

    async def _load_engine(self, game: str) -> None:
        """Load a newly compiled engine, so that its first search need not wait for that."""
        self._compiled_games.add(game)
        await self._run_job(bots.load_engine, game)

    async def _run_job(
        self, function: Callable[[Any], list[str] | None], arg: Any
    ) -> list[str] | None:
        try:
            job = self._process.submit(function, arg)
            self._jobs[job] = time.monotonic()
            return await wait_for_job(job, SEARCH_TIMEOUT)
        except TimeoutError:
            return None
        except Exception as error:
            logger.exception("The search failed, so the computer makes a quick move")
            self._has_failed |= isinstance(error, BrokenExecutor)
            return None

    def _start_process(self) -> None:
        self._process = EngineProcess(NICENESS)
        self._started_at, self._has_failed, self._jobs = time.monotonic(), False, {}

    def _restart_if_due(self) -> None:
        if time.monotonic() - self._started_at > RESTART_INTERVAL:
            self.stop()
            self._start_process()
