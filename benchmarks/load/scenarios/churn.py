"""Memory while new guests open tables, play one match each and go."""

import time
from collections.abc import Iterator
from dataclasses import dataclass
from statistics import median

from benchmarks.load.options import Options
from benchmarks.load.report import Report
from benchmarks.load.trial import Diagnostics, Window, start_trial

_TABLES_PER_SECOND, _MOVE_RATE_PER_TABLE = 2, 2
_QUICK_CLOSING = {"TEAHOUSE_AWAY_SECONDS": "2", "TEAHOUSE_EMPTY_SECONDS": "5"}
_CLOSING_TIMEOUT = 30
_SAMPLES = 40
_MAX_GROWTH = 0.05
_MAX_KIB_PER_TABLE = 2
"""Well under what a table that stayed in memory would hold."""


@dataclass(frozen=True, slots=True)
class ChurnResult:
    samples: list[int]
    left_open: int
    window: Window
    diagnostics: Diagnostics

    def get_quarter_median(self, index: int) -> float:
        return median(self.samples[index * _SAMPLES // 4 : (index + 1) * _SAMPLES // 4])

    @property
    def growth(self) -> float:
        """The growth from the second quarter to the last. The first is the warm-up."""
        return self.get_quarter_median(3) / self.get_quarter_median(1) - 1

    @property
    def kib_per_table(self) -> float:
        added = self.get_quarter_median(3) - self.get_quarter_median(1)
        return added / max(1, self.window.tables / 2)


def run(options: Options) -> Iterator[Report[ChurnResult]]:
    rate = options.scale_rate(_TABLES_PER_SECOND)
    title = f"churn: {rate:g} tables a second for {options.churn_seconds:g} s"
    report = Report(title, options.servers, lambda server: _run_churn(server, options))
    report.add_row(
        "MiB at each tenth", lambda r: " ".join(f"{kib / 1024:.0f}" for kib in r.samples[3::4])
    )
    report.add_row(
        "growth, second quarter to last",
        lambda r: f"{r.growth:+.1%}",
        f"flat: ≤ {_MAX_GROWTH:.0%}",
        lambda r: r.growth <= _MAX_GROWTH,
    )
    report.add_row(
        "KiB kept a finished table",
        lambda r: f"{r.kib_per_table:.1f}",
        f"≤ {_MAX_KIB_PER_TABLE}",
        lambda r: r.kib_per_table <= _MAX_KIB_PER_TABLE,
    )
    report.add_row(
        "tables opened / left open",
        lambda r: f"{r.window.tables:,} / {r.left_open:,}",
        "none left",
        lambda r: not r.left_open,
    )
    report.add_load_rows(lambda r: r.window)
    report.add_diagnostic_rows(lambda r: r.diagnostics)
    yield report


def _run_churn(server: str, options: Options) -> ChurnResult:
    samples: list[int] = []

    def sample() -> None:
        for _ in range(_SAMPLES):
            time.sleep(options.churn_seconds / _SAMPLES)
            samples.append(trial.server.processes.get_memory_kib())

    with start_trial("churn", server, options, **_QUICK_CLOSING) as trial:
        pace = _MOVE_RATE_PER_TABLE * options.pace
        trial.drivers("churn", options.scale_rate(_TABLES_PER_SECOND), pace)
        window = trial.measure_during(sample, seconds=options.churn_seconds)
        trial.drivers("finishChurn")
        diagnostics = trial.finish()
        deadline = time.monotonic() + _CLOSING_TIMEOUT
        while (left_open := sum(trial.drivers("countOpenTables"))) and time.monotonic() < deadline:
            time.sleep(1)
        return ChurnResult(samples, left_open, window, diagnostics)
