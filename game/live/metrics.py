"""This worker's raw counters, which `/metrics` and `/healthz` read. Each move pays for them."""

import math
import time
from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from msgspec import Struct

from game.storage.event_store import TableChange
from game.tables.events import Moved


class CommitMetrics:
    def __init__(self) -> None:
        self.changes = self.conflicts = self.moves = self.failures = 0
        self.durations: deque[float] = deque(maxlen=10_000)
        """Of the commits that `/metrics` has not collected yet."""
        self.failed_at = -math.inf
        """When an outage last failed a commit. The next success resets it."""
        self._start_times: list[float] = []

    @property
    def running_since(self) -> float:
        """When the oldest commit under way began, or infinity if there is none."""
        return min(self._start_times, default=math.inf)

    @contextmanager
    def measure_duration(self) -> Iterator[None]:
        self._start_times.append(started_at := time.monotonic())
        try:
            yield
            self.durations.append(time.monotonic() - started_at)
        finally:
            self._start_times.remove(started_at)

    def record_success(self, changes: Sequence[TableChange], stored: Sequence[bool]) -> None:
        self.failed_at = -math.inf
        self.changes += len(changes)
        for change, was_stored in zip(changes, stored, strict=True):
            if was_stored:
                for applied in change.pending.applied_events:
                    self.moves += type(applied.logged.event) is Moved
            else:
                self.conflicts += 1

    def record_failure(self, is_outage: bool) -> None:
        self.failures += 1
        if is_outage:
            self.failed_at = time.monotonic()


class ActionMetrics:
    """Counts the commands that act on a table, and those that a player would find slow."""

    SLOW_SECONDS = 0.25

    def __init__(self) -> None:
        self.count = self.slow_count = 0

    def record(self, seconds: float) -> None:
        self.count += 1
        self.slow_count += seconds > self.SLOW_SECONDS


actions = ActionMetrics()
commits = CommitMetrics()
commands: defaultdict[type[Struct], int] = defaultdict(int)
refusals: defaultdict[str, int] = defaultdict(int)
