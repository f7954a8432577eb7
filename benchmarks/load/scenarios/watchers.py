"""The frames that watchers are sent while they all arrive at one table."""

import time
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from benchmarks.load.options import Options
from benchmarks.load.report import Report
from benchmarks.load.trial import Diagnostics, Window, start_trial

_WATCHERS = 200
_MAX_FRAMES_EACH = 10
_SETTLE_SECONDS = 2
"""Longer than the server holds back a change in the number of watchers."""


@dataclass(frozen=True, slots=True)
class WatchersResult:
    window: Window
    diagnostics: Diagnostics


def run(options: Options) -> Iterator[Report[WatchersResult]]:
    count = options.scale_count(_WATCHERS)
    title = f"watchers: {count:,} arrive at one table, each as soon as the last is in"
    report = Report(title, options.servers, partial(_run_arrivals, options, count))
    report.add_row(
        "frames to the watchers",
        lambda r: f"{r.window.frames:,}",
        f"≤ {_MAX_FRAMES_EACH * count:,}",
        lambda r: not r.diagnostics.faults and count <= r.window.frames <= _MAX_FRAMES_EACH * count,
    )
    report.add_row("time, s", lambda r: f"{r.window.seconds - _SETTLE_SECONDS:.1f}")
    report.add_diagnostic_rows(lambda r: r.diagnostics)
    yield report


def _run_arrivals(options: Options, count: int, server: str) -> WatchersResult:
    with start_trial("watchers", server, options) as trial:
        trial.seat("gomoku", 1)
        first = trial.create_watchers(count)

        def arrive() -> None:
            trial.drivers("addWatchers", first, count, 1)
            time.sleep(_SETTLE_SECONDS)

        return WatchersResult(trial.measure_during(arrive), trial.finish())
