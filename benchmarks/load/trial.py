"""A trial: one fresh server, the driver that plays on it, and the windows that are measured."""

import math
import shlex
import subprocess
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import Any

from benchmarks.load.drivers import Drivers, start_drivers
from benchmarks.load.options import Options
from benchmarks.load.servers import Server, log_progress, serve

_SLOWEST_DRIVER_FIGURES = "seconds", "p50", "p99", "longest"
_PROFILER_TIMEOUT = 30
_MIN_SHOWN_SHARE = 0.97
"""The share of its due moves that a window must show. A few fall just outside its ends."""


@dataclass(frozen=True, slots=True)
class Window:
    """What was measured during one period of a trial. Its delays are the slowest driver's."""

    seconds: float
    cpu_seconds: float
    driver_cpu_seconds: float
    kib: int
    """The server's memory at the end."""
    moves: int
    """Moves shown to every seat during the window, whenever they were due."""
    matches: int
    frames: int
    """Frames sent to watchers and lobby viewers."""
    tables: int
    due: int
    unshown: int
    """Moves due in the window that were still not shown some seconds after it."""
    p50: float
    p99: float
    longest: float

    @property
    def cores(self) -> float:
        return self.cpu_seconds / self.seconds

    @property
    def frame_rate(self) -> float:
        return self.frames / self.seconds

    @property
    def ms_per_move(self) -> float:
        return 1000 * self.cpu_seconds / self.moves if self.moves else math.inf

    @property
    def kept_up(self) -> bool:
        return not self.unshown and self.moves >= _MIN_SHOWN_SHARE * self.due - 1


@dataclass(slots=True)
class Diagnostics:
    """Facts that tell whether a trial's figures can be trusted."""

    set_up_seconds: float = 0
    tables_in_phase: int = 0
    """Tables that there was no time to give a head start."""
    faults: Counter[str] = field(default_factory=Counter)


class Trial:
    def __init__(self, name: str, options: Options, server: Server, drivers: Drivers) -> None:
        self.name = name
        self.options = options
        self.server = server
        self.drivers = drivers
        self.diagnostics = Diagnostics()
        self._table_count = self._watcher_count = 0

    def set_up(self, *command: object, drivers: Drivers | None = None) -> list[Any]:
        with self._timing(*command):
            return (drivers or self.drivers)(*command)

    def create_tables(self, game: str, count: int, drivers: Drivers | None = None) -> None:
        first, self._table_count = self._table_count, self._table_count + count
        if self.server.protocol == "teahouse":
            with self._timing("storing", count, "tables"):
                self.server.call_in_shell(
                    "fixtures.create_tables", game, first, count, self.options.rated
                )
        self.set_up("create", game, first, count, drivers=drivers)

    def create_watchers(self, count: int) -> int:
        """Store users who can watch, and return the number of the first."""
        first, self._watcher_count = self._watcher_count, self._watcher_count + count
        self.server.call_in_shell("fixtures.create_watchers", first, count)
        return first

    def seat(self, game: str, tables: int) -> None:
        self.create_tables(game, tables)
        self.set_up("seat")
        self.set_up("begin")

    def start_moves(self, moves_per_second: float) -> None:
        late_tables = self.set_up("playHeadStart", self.options.head_start)
        self.diagnostics.tables_in_phase = sum(late_tables)
        self.drivers("play", moves_per_second)

    def measure(self, label: str = "") -> Window:
        time.sleep(self.options.warm_up)
        return self.measure_during(lambda: time.sleep(self.options.seconds), label)

    def measure_during(
        self, activity: Callable[[], object], label: str = "", seconds: float | None = None
    ) -> Window:
        name = f"{self.name}-{label}" if label else self.name
        log_progress(f"  measuring {name}, pid {self.server.pid}")
        trees = self.server.processes, self.drivers.processes
        with self._profiling(name, seconds or self.options.seconds):
            before = [tree.get_cpu_seconds() for tree in trees]
            self.drivers("openWindow")
            activity()
            self.drivers("closeWindow")
            cpu, driver_cpu = (t.get_cpu_seconds() - b for t, b in zip(trees, before, strict=True))
            summaries = self.drivers("summarize")
        seen = {name: sum(each[name] for each in summaries) for name in summaries[0]}
        seen |= {name: max(each[name] for each in summaries) for name in _SLOWEST_DRIVER_FIGURES}
        kib = self.server.processes.get_memory_kib()
        return Window(cpu_seconds=cpu, driver_cpu_seconds=driver_cpu, kib=kib, **seen)

    def finish(self) -> Diagnostics:
        for faults in self.drivers("stop"):
            self.diagnostics.faults.update(faults)
        return self.diagnostics

    @contextmanager
    def _timing(self, *step: object) -> Iterator[None]:
        started = time.monotonic()
        yield
        seconds = time.monotonic() - started
        self.diagnostics.set_up_seconds += seconds
        log_progress(f"  {' '.join(map(str, step))}: {seconds:.1f} s")

    @contextmanager
    def _profiling(self, name: str, seconds: float) -> Iterator[None]:
        if not self.options.profile or self.server.protocol != "teahouse":
            yield
            return
        fields = {"pid": self.server.pid, "seconds": math.ceil(seconds), "name": name}
        line = self.options.profile.format(**fields)
        with subprocess.Popen(shlex.split(line), stdout=2) as profiler:
            try:
                yield
                with suppress(subprocess.TimeoutExpired):
                    profiler.wait(_PROFILER_TIMEOUT)
            finally:
                profiler.terminate()


@contextmanager
def start_trial(
    name: str, contender: str, options: Options, driver_count: int = 1, /, **variables: str
) -> Iterator[Trial]:
    log_progress(f"{name} on {contender}")
    with (
        serve(contender, options, variables) as server,
        start_drivers(server, options.setup_timeout, driver_count) as drivers,
    ):
        yield Trial(f"{name}-{contender}", options, server, drivers)
