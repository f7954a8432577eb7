"""Plain counts of this process's work. They sit on a move's path, so they only add."""

import math
import time
from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from msgspec import Struct

from game.storage.event_store import TableChange
from game.tables.events import Moved

commands: defaultdict[type[Struct], int] = defaultdict(int)
sockets: defaultdict[str, int] = defaultdict(int)
refusals: defaultdict[str, int] = defaultdict(int)


class CommitMeter:
    def __init__(self) -> None:
        self.changes = self.conflicts = self.moves = self.failures = 0
        self.durations: deque[float] = deque(maxlen=10_000)
        """Those that the metrics have not taken yet."""
        self._running: list[float] = []
        self.failed_at = -math.inf
        """Forgotten at the next success."""

    @property
    def running_since(self) -> float:
        return min(self._running, default=math.inf)

    @contextmanager
    def timing(self) -> Iterator[None]:
        self._running.append(began := time.monotonic())
        try:
            yield
            self.durations.append(time.monotonic() - began)
        finally:
            self._running.remove(began)

    def succeed(self, changes: Sequence[TableChange], won: Sequence[bool]) -> None:
        self.failed_at = -math.inf
        self.changes += len(changes)
        for change, is_stored in zip(changes, won, strict=True):
            if is_stored:
                for applied in change.pending.applied_events:
                    self.moves += type(applied.logged.event) is Moved
            else:
                self.conflicts += 1

    def fail(self, is_outage: bool) -> None:
        self.failures += 1
        if is_outage:
            self.failed_at = time.monotonic()


commits = CommitMeter()
