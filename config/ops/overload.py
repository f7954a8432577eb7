"""Telling the host, in the log, when a worker falls behind and what would help."""

import logging
import math
import time

from game.live import metrics
from game.live.runtime import Runtime

logger = logging.getLogger(__name__)

CHECK_SECONDS = 10
_REPEAT_SECONDS = 600
_MIN_SLOW_COUNT, _MIN_SLOW_SHARE = 50, 0.1
"""Fewer slow commands than this are a hiccup, and not a worker that is behind."""
_BUSY_SHARE = 0.8


class OverloadMonitor:
    def __init__(self, server: str) -> None:
        self._server = server
        self._last = _read_counters()
        self._warned_at = -math.inf

    def start(self, runtime: Runtime) -> None:
        runtime.tasks.repeat(self.check, CHECK_SECONDS)

    async def check(self) -> None:
        before, self._last = self._last, _read_counters()
        seconds, cpu, count, slow = (new - old for new, old in zip(self._last, before, strict=True))
        is_behind = slow >= max(_MIN_SLOW_COUNT, _MIN_SLOW_SHARE * count)
        if is_behind and time.monotonic() - self._warned_at > _REPEAT_SECONDS:
            self._warned_at = time.monotonic()
            logger.warning(
                "This worker is falling behind: %d of its last %d commands took over %g s. %s "
                "See “Sizing a site” in docs/performance.md.",
                slow,
                count,
                metrics.actions.SLOW_SECONDS,
                self._get_advice(is_busy=cpu >= _BUSY_SHARE * seconds),
            )

    def _get_advice(self, is_busy: bool) -> str:
        if not is_busy:
            return "It is not using a whole core, so the database is slow or the machine is busy."
        if self._server == "daphne":
            return "It uses a whole core. Start Teahouse with --server uvicorn, which needs less."
        return "It uses a whole core. Add workers with --workers, up to one for each core."


def _read_counters() -> tuple[float, ...]:
    return time.monotonic(), time.process_time(), metrics.actions.count, metrics.actions.slow_count
