"""A trial: one fresh server, the driver that plays on it, and the windows that are measured."""

import json
import math
import shlex
import subprocess
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from benchmarks.load.options import Options
from benchmarks.load.process_tree import ProcessTree
from benchmarks.load.servers import Server, TrialError, log_progress, serve

_DRIVER_SCRIPT = Path(__file__).parent / "driver" / "main.js"
_PROFILER_TIMEOUT = 30
_MIN_SHOWN_SHARE = 0.97
"""The share of its due moves that a window must show. A few fall just outside its ends."""


@dataclass(frozen=True, slots=True)
class Window:
    """What was measured during one period of a trial."""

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


class Driver:
    """The Node process that plays. Call it with a command of `driver/main.js`."""

    def __init__(self, process: subprocess.Popen[bytes]) -> None:
        self._process = process
        self.processes = ProcessTree(process.pid)

    def __call__(self, *command: object) -> Any:
        assert self._process.stdin
        assert self._process.stdout
        with suppress(BrokenPipeError):
            self._process.stdin.write(json.dumps(command).encode() + b"\n")
        reply = json.loads(self._process.stdout.readline() or '{"error": "the driver died"}')
        if "error" in reply:
            raise TrialError(reply["error"])
        return reply["result"]


@contextmanager
def start_driver(server: Server, setup_timeout: float) -> Iterator[Driver]:
    command = ["node", str(_DRIVER_SCRIPT), server.protocol, str(server.port), str(setup_timeout)]
    with subprocess.Popen(command, 0, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        try:
            yield Driver(process)
        finally:
            process.kill()


class Trial:
    def __init__(self, name: str, options: Options, server: Server, driver: Driver) -> None:
        self.name = name
        self.options = options
        self.server = server
        self.driver = driver
        self.diagnostics = Diagnostics()

    def set_up(self, *command: object, driver: Driver | None = None) -> Any:
        started = time.monotonic()
        result = (driver or self.driver)(*command)
        seconds = time.monotonic() - started
        self.diagnostics.set_up_seconds += seconds
        log_progress(f"  {' '.join(map(str, command))}: {seconds:.1f} s")
        return result

    def seat(self, game: str, tables: int) -> None:
        self.set_up("create", game, tables)
        self.set_up("seat")
        self.set_up("begin")

    def start_moves(self, moves_per_second: float) -> None:
        self.diagnostics.tables_in_phase = self.set_up("playHeadStart", self.options.head_start)
        self.driver("play", moves_per_second)

    def measure(self, label: str = "") -> Window:
        time.sleep(self.options.warm_up)
        return self.measure_during(lambda: time.sleep(self.options.seconds), label)

    def measure_during(
        self, activity: Callable[[], object], label: str = "", seconds: float | None = None
    ) -> Window:
        name = f"{self.name}-{label}" if label else self.name
        log_progress(f"  measuring {name}, pid {self.server.pid}")
        trees = self.server.processes, self.driver.processes
        with self._profiling(name, seconds or self.options.seconds):
            before = [tree.get_cpu_seconds() for tree in trees]
            self.driver("openWindow")
            activity()
            self.driver("closeWindow")
            cpu, driver_cpu = (t.get_cpu_seconds() - b for t, b in zip(trees, before, strict=True))
            seen = self.driver("summarize")
        kib = self.server.processes.get_memory_kib()
        return Window(cpu_seconds=cpu, driver_cpu_seconds=driver_cpu, kib=kib, **seen)

    def finish(self) -> Diagnostics:
        self.diagnostics.faults.update(self.driver("stop"))
        return self.diagnostics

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
def start_trial(name: str, contender: str, options: Options, **variables: str) -> Iterator[Trial]:
    log_progress(f"{name} on {contender}")
    with (
        serve(contender, options, variables) as server,
        start_driver(server, options.setup_timeout) as driver,
    ):
        yield Trial(f"{name}-{contender}", options, server, driver)
