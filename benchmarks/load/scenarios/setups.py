"""The CPU of a move on the set-ups of a real site: two workers, PostgreSQL and rated matches."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

from benchmarks.load.options import Options
from benchmarks.load.postgres import find_or_start_postgres
from benchmarks.load.report import Report, format_delays
from benchmarks.load.scenarios.moves import MOVES_PER_SECOND, TABLES, SteadyResult, run_steady_load

_MAX_WORKERS_RATIO, _MAX_RATED_RATIO = 1.4, 1.2


@dataclass(frozen=True, slots=True)
class Comparison:
    plain: SteadyResult
    other: SteadyResult

    @property
    def ratio(self) -> float:
        return self.other.window.ms_per_move / (self.plain.window.ms_per_move or math.nan)


def compare_workers(options: Options) -> Iterator[Report[Comparison]]:
    one, two = replace(options, workers=1), replace(options, workers=2)
    report = Report(
        "workers: two against one",
        options.servers,
        lambda server: Comparison(_play(one, server), _play(two, server)),
    )
    _add_rows(report, "one worker", "two workers", _MAX_WORKERS_RATIO)
    yield report


def compare_rated(options: Options) -> Iterator[Report[Comparison]]:
    def compare(server: str) -> Comparison:
        with find_or_start_postgres(options) as url:
            guests = replace(options, workers=2, database_url=url)
            return Comparison(_play(guests, server), _play(replace(guests, rated=True), server))

    report = Report("rated: on PostgreSQL with two workers", options.servers, compare)
    _add_rows(report, "guests", "rated", _MAX_RATED_RATIO)
    yield report


def _play(options: Options, server: str) -> SteadyResult:
    tables, rate = options.scale_count(TABLES), options.scale_rate(MOVES_PER_SECOND)
    return run_steady_load(options, tables, rate, server)


def _add_rows(report: Report[Comparison], plain: str, other: str, max_ratio: float) -> None:
    report.add_row(f"CPU a move, ms: {plain}", lambda r: f"{r.plain.window.ms_per_move:.3f}")
    report.add_row(f"CPU a move, ms: {other}", lambda r: f"{r.other.window.ms_per_move:.3f}")
    report.add_row(
        "ratio",
        lambda r: f"{r.ratio:.2f}×",
        f"≤ {max_ratio}×",
        lambda r: r.plain.is_valid and r.other.is_valid and r.ratio <= max_ratio,
    )
    report.add_row(f"delay p50 / p99 / longest: {plain}", lambda r: format_delays(r.plain.window))
    report.add_load_rows(lambda r: r.other.window)
    report.add_diagnostic_rows(lambda r: r.plain.diagnostics, f"{plain}: ")
    report.add_diagnostic_rows(lambda r: r.other.diagnostics, f"{other}: ")
