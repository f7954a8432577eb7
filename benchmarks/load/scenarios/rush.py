"""Thousands of sockets connecting at once, beside matches in play."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from benchmarks.load.drivers import start_drivers
from benchmarks.load.options import Options
from benchmarks.load.report import Report, format_delays
from benchmarks.load.scenarios.crowd import MAX_P99_MS
from benchmarks.load.trial import Diagnostics, Window, start_trial

_RUSHED_TABLES, _PLAYING_TABLES, _MOVES_PER_SECOND = 1500, 100, 100
_RUSH_TIMEOUT = 60
_MAX_SECONDS = 6


@dataclass(frozen=True, slots=True)
class RushResult:
    seated: int
    refused: int
    before: Window
    during: Window
    diagnostics: Diagnostics


def run(options: Options) -> Iterator[Report[RushResult]]:
    sockets, rate = 2 * options.scale_count(_RUSHED_TABLES), options.scale_rate(_MOVES_PER_SECOND)
    title = f"rush: {sockets:,} sockets at once, beside {rate:g} moves/s"
    report = Report(title, options.contenders, lambda name: _run_rush(name, options))
    report.add_row("seated", lambda r: f"{r.seated:,}", "all", lambda r: r.seated == sockets)
    report.add_row("refused", lambda r: f"{r.refused:,}", "none", lambda r: not r.refused)
    report.add_row(
        "time, s",
        lambda r: f"{r.during.seconds:.1f}",
        f"≤ {_MAX_SECONDS}",
        lambda r: r.seated == sockets and r.during.seconds <= _MAX_SECONDS,
    )
    report.add_row("CPU, s", lambda r: f"{r.during.cpu_seconds:.1f}")
    report.add_row("delay before: p50 / p99 / longest, ms", lambda r: format_delays(r.before))
    report.add_row(
        "delay during",
        lambda r: f"{format_delays(r.during)}, of {r.during.due:,} moves",
        f"p99 ≤ {MAX_P99_MS}",
        lambda r: not r.during.unshown and r.during.p99 <= MAX_P99_MS,
    )
    report.add_diagnostic_rows(lambda r: r.diagnostics)
    yield report


def _run_rush(contender: str, options: Options) -> RushResult:
    # The newcomers have a process of their own, so that opening sockets delays no player's timing.
    with (
        start_trial("rush", contender, options) as trial,
        start_drivers(trial.server, options.setup_timeout) as newcomers,
    ):
        trial.create_tables("gomoku", options.scale_count(_RUSHED_TABLES), newcomers)
        trial.seat("gomoku", options.scale_count(_PLAYING_TABLES))
        trial.start_moves(options.scale_rate(_MOVES_PER_SECOND))
        before = trial.measure("before")
        seated: list[int] = []
        during = trial.measure_during(
            lambda: seated.extend(newcomers("rush", _RUSH_TIMEOUT)), "during"
        )
        faults = Counter[str](newcomers("stop")[0])
        refused = sum(count for kind, count in faults.items() if kind.startswith("refused"))
        trial.diagnostics.faults += faults
        return RushResult(seated[0], refused, before, during, trial.finish())
