"""Delay, memory and the garbage collector's pauses with twenty thousand players seated."""

import time
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

from benchmarks.load.options import Options
from benchmarks.load.report import Report
from benchmarks.load.servers import Server, TrialError
from benchmarks.load.trial import Diagnostics, Window, start_trial

_TABLES, _MOVES_PER_SECOND, _PAGES_PER_SECOND = 10_000, 1000, 4
_MIN_WORKERS = _DRIVERS = 2
"""One for each core. Also, many systems let one process open fewer files than this needs."""
MAX_P99_MS = 250
_MAX_KIB = 25
_MAX_PAUSE_MS = 100
_LEAVING_TIMEOUT = 60
_SECONDS_AFTER_LEAVING = 5
"""Long enough for a worker to start a collection, if it finds that one is due."""


@dataclass(frozen=True, slots=True)
class CrowdResult:
    empty_kib: int
    seated_kib: int
    window: Window
    pause_ms: float
    diagnostics: Diagnostics


def run(options: Options) -> Iterator[Report[CrowdResult]]:
    options = replace(options, workers=max(options.workers, _MIN_WORKERS))
    tables, rate = options.scale_count(_TABLES), options.scale_rate(_MOVES_PER_SECOND)
    sockets = 2 * tables
    title = (
        f"crowd: {sockets:,} seated sockets on {options.workers} workers, {rate:g} moves/s "
        f"and {options.scale_rate(_PAGES_PER_SECOND):g} pages/s"
    )
    report = Report(title, options.servers, partial(_run_crowd, options, tables, rate))
    report.add_row(
        "p99, ms",
        lambda r: f"{r.window.p99:,.1f}",
        f"≤ {MAX_P99_MS}",
        lambda r: r.window.kept_up and not r.diagnostics.faults and r.window.p99 <= MAX_P99_MS,
    )
    report.add_row(
        "KiB a socket, just seated", lambda r: f"{(r.seated_kib - r.empty_kib) / sockets:.1f}"
    )
    report.add_row(
        "KiB a socket, in play",
        lambda r: f"{(r.window.kib - r.empty_kib) / sockets:.1f}",
        f"≤ {_MAX_KIB}",
        lambda r: not r.diagnostics.faults and r.window.kib - r.empty_kib <= _MAX_KIB * sockets,
    )
    report.add_row(
        "longest pause for garbage collection, until all have left, ms",
        lambda r: f"{r.pause_ms:,.0f}",
        f"≤ {_MAX_PAUSE_MS}",
        lambda r: r.pause_ms <= _MAX_PAUSE_MS,
    )
    report.add_row("MiB: empty / in play", lambda r: f"{r.empty_kib >> 10} / {r.window.kib >> 10}")
    report.add_row("CPU a move, ms", lambda r: f"{r.window.ms_per_move:.3f}")
    report.add_load_rows(lambda r: r.window)
    report.add_diagnostic_rows(lambda r: r.diagnostics)
    yield report


def _run_crowd(options: Options, tables: int, rate: float, server: str) -> CrowdResult:
    with start_trial("crowd", server, options, _DRIVERS, TEAHOUSE_METRICS_TOKEN="crowd") as trial:
        empty_kib = trial.server.processes.get_memory_kib()
        trial.seat("gomoku", tables)
        seated_kib = trial.server.processes.get_memory_kib()
        trial.start_moves(rate)
        # Pages leave garbage, so the collector's pauses mean little without them.
        trial.drivers("loadPages", options.scale_rate(_PAGES_PER_SECOND))
        window, diagnostics = trial.measure(), trial.finish()
        trial.drivers("leave")
        _wait_until_empty(trial.server)
        time.sleep(_SECONDS_AFTER_LEAVING)
        pause = max(_read_metric(trial.server, "teahouse_gc_longest_pause_seconds"))
        return CrowdResult(empty_kib, seated_kib, window, 1000 * pause, diagnostics)


def _wait_until_empty(server: Server) -> None:
    deadline = time.monotonic() + _LEAVING_TIMEOUT
    while any(_read_metric(server, "teahouse_sockets")):
        if time.monotonic() > deadline:
            raise TrialError("the server kept sockets that had closed")
        time.sleep(1)


def _read_metric(server: Server, name: str) -> list[float]:
    return [sample.value for sample in server.read_metrics() if sample.name == name]
