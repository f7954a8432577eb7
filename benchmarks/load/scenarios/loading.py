"""How long a table takes to load after many matches, against after one."""

import json
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks.load.options import Options
from benchmarks.load.report import Report
from benchmarks.load.servers import log_progress, serve

GAME, MATCHES = "gomoku", 200
_MAX_RATIO = 1.1


@dataclass(frozen=True, slots=True)
class LoadingResult:
    short_events: int
    long_events: int
    short_ms: float
    long_ms: float
    replay_ms: float
    """For the long table, without its snapshot."""
    equals_replay: bool

    @property
    def ratio(self) -> float:
        return self.long_ms / self.short_ms


def run(options: Options) -> Iterator[Report[Any]]:
    matches = options.scale_count(MATCHES)
    title = f"loading: a Gomoku table after 1 and after {matches:,} matches, from the database"
    # No socket takes part, so one kind of server is enough.
    report = Report(title, options.servers[:1], partial(_run_trial, options, matches))
    report.add_row("events in the logs", lambda r: f"{r.short_events:,}, {r.long_events:,}")
    report.add_row("median load, ms", lambda r: f"{r.short_ms:.2f}, {r.long_ms:.2f}")
    report.add_row("the long log without its snapshot, ms", lambda r: f"{r.replay_ms:,.0f}")
    report.add_row(
        "after many matches against after one",
        lambda r: f"{r.ratio:.2f}×" if r.equals_replay else "a wrong table",
        f"≤ {_MAX_RATIO}×",
        lambda r: r.equals_replay and r.ratio <= _MAX_RATIO,
    )
    yield report


def _run_trial(options: Options, matches: int, contender: str) -> LoadingResult:
    log_progress(f"loading on {contender}")
    with serve(contender, options, {}) as server, tempfile.TemporaryDirectory() as folder:
        output = Path(folder) / "result.json"
        server.call_in_shell("long_logs.measure_loading", GAME, matches, str(output))
        return LoadingResult(**json.loads(output.read_text()))
