"""How many matches two processes settle a second on PostgreSQL, and what rating adds to each."""

import json
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial

from benchmarks.load.options import ROOT, Options
from benchmarks.load.postgres import find_or_start_postgres
from benchmarks.load.process_tree import ProcessTree
from benchmarks.load.report import Report
from benchmarks.load.servers import TrialError, build_environment, scratch_database

_PROCESSES, _TABLES, _BATCH_SIZE = 2, 100, 5
"""Each process has this many tables of guests, and as many of members."""
_STEADY_RATE = 11
"""The matches of Gomoku that end each second at 500 moves/s."""
_FLAT_OUT_SECONDS, _STEADY_SECONDS = 2, 5
_MIN_RATE, _MAX_ADDED_MS = 300, 4
_MANAGE = (sys.executable, "manage.py")


@dataclass(frozen=True, slots=True)
class Window:
    counts: Counter[str]
    seconds: float
    cpu_seconds: float

    @property
    def rate(self) -> float:
        return self.counts["matches"] / self.seconds

    @property
    def ms_per_match(self) -> float:
        return 1000 * self.cpu_seconds / self.counts["matches"]


@dataclass(frozen=True, slots=True)
class Comparison:
    guests: Window
    rated: Window

    @property
    def added_ms(self) -> float:
        return self.rated.ms_per_match - self.guests.ms_per_match

    def format_cpu(self) -> str:
        return f"{self.guests.ms_per_match:.1f} / {self.rated.ms_per_match:.1f}"


@dataclass(frozen=True, slots=True)
class SettlementsResult:
    flat_out: Comparison
    steady: Comparison

    @property
    def counts(self) -> Counter[str]:
        windows = self.flat_out.guests, self.flat_out.rated, self.steady.guests, self.steady.rated
        return sum((window.counts for window in windows), Counter())


def run(options: Options) -> Iterator[Report[SettlementsResult]]:
    title = (
        f"settlements: {_PROCESSES} processes on PostgreSQL end and start matches of Gomoku, "
        f"flat out in commits of {_BATCH_SIZE}, then {_STEADY_RATE} a second; the tally included"
    )
    report = Report(title, ["Teahouse"], partial(_run_trial, options))
    report.add_row(
        "settlements a second: guests / rated",
        lambda r: f"{r.flat_out.guests.rate:,.0f} / {r.flat_out.rated.rate:,.0f}",
        f"≥ {_MIN_RATE}",
        lambda r: r.flat_out.rated.rate >= _MIN_RATE,
    )
    report.add_row("CPU a match flat out, ms: guests / rated", lambda r: r.flat_out.format_cpu())
    report.add_row(f"the same at {_STEADY_RATE} a second", lambda r: r.steady.format_cpu())
    report.add_row(
        "added by rating there, ms",
        lambda r: f"{r.steady.added_ms:.1f}",
        f"≤ {_MAX_ADDED_MS}",
        lambda r: r.steady.added_ms <= _MAX_ADDED_MS,
    )
    report.add_row(
        "commits that waited 1 ms for a row's lock",
        lambda r: f"{r.counts['row_waits']:,}",
        "0",
        lambda r: not r.counts["row_waits"],
    )
    report.add_row("for another lock, as on a growing file", lambda r: f"{r.counts['other_waits']}")
    report.add_row("matches settled and audited", lambda r: f"{r.counts['matches']:,}")
    yield report


def _run_trial(options: Options, _name: str) -> SettlementsResult:
    with ExitStack() as stack:
        server = stack.enter_context(find_or_start_postgres(options))
        url, postmaster = stack.enter_context(scratch_database(server))
        folder = stack.enter_context(tempfile.TemporaryDirectory(prefix="teahouse-load-"))
        env = build_environment(folder, {"DATABASE_URL": url})
        _run_command("migrate", env)
        settlers = [_start_settler(number, env, stack) for number in range(_PROCESSES)]
        _read_counts(settlers)
        processes = ProcessTree(postmaster, *(settler.pid for settler in settlers))

        def compare(*order: float) -> Comparison:
            return Comparison(*(_measure(settlers, processes, [r, *order]) for r in (False, True)))

        flat_out = compare(_FLAT_OUT_SECONDS, _BATCH_SIZE, 0)
        steady = compare(_STEADY_SECONDS, 1, _PROCESSES / _STEADY_RATE)
        _run_command("audit", env)
        return SettlementsResult(flat_out, steady)


def _run_command(name: str, env: Mapping[str, str]) -> None:
    if subprocess.run([*_MANAGE, name], env=env, cwd=ROOT, stdout=subprocess.DEVNULL).returncode:
        raise TrialError(f"{name} failed")


def _start_settler(number: int, env: Mapping[str, str], stack: ExitStack) -> subprocess.Popen[str]:
    code = f"from benchmarks.load import settler; settler.obey_orders({number}, {_TABLES})"
    command, pipe = [*_MANAGE, "shell", "--no-imports", "-c", code], subprocess.PIPE
    settler = subprocess.Popen(command, env=env, cwd=ROOT, stdin=pipe, stdout=pipe, text=True)
    stack.enter_context(settler)
    stack.callback(settler.kill)
    return settler


def _measure(
    settlers: Sequence[subprocess.Popen[str]], processes: ProcessTree, order: Sequence[float]
) -> Window:
    cpu_before, began = processes.get_cpu_seconds(), time.monotonic()
    for settler in settlers:
        print(json.dumps(order), file=settler.stdin, flush=True)
    counts = _read_counts(settlers)
    return Window(counts, time.monotonic() - began, processes.get_cpu_seconds() - cpu_before)


def _read_counts(settlers: Sequence[subprocess.Popen[str]]) -> Counter[str]:
    counts: Counter[str] = Counter()
    for settler in settlers:
        if not (settler.stdout and (line := settler.stdout.readline())):
            raise TrialError("a settling process ended")
        counts.update(json.loads(line))
    return counts
