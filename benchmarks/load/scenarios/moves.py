"""The CPU and delay of a Gomoku move, against boardgame.io's or another checkout's."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path
from statistics import fmean
from typing import Any

from benchmarks.load.options import Options
from benchmarks.load.report import Report
from benchmarks.load.trial import Diagnostics, Window, start_trial

TABLES, MOVES_PER_SECOND = 500, 500
_MAX_RATIO = {"daphne": 1.5, "uvicorn": 0.8}
_MAX_P50_MS, _MAX_P99_MS = 10, 25
_TRIAL_ORDER = ("baseline", "this", "this", "baseline", "baseline", "this")
"""Mixed, so that a drift in the machine's speed affects both checkouts."""


@dataclass(frozen=True, slots=True)
class SteadyResult:
    contender: str
    window: Window
    diagnostics: Diagnostics

    @property
    def is_valid(self) -> bool:
        """Whether it kept up without faults. A server that lags batches more, and looks cheaper."""
        return self.window.kept_up and not self.diagnostics.faults


@cache
def run_steady_load(
    options: Options, tables: int, rate: float, contender: str, game: str = "gomoku"
) -> SteadyResult:
    with start_trial(f"{game}-{tables}", contender, options) as trial:
        trial.seat(game, tables)
        trial.start_moves(rate)
        return SteadyResult(contender, trial.measure(), trial.finish())


def run(options: Options) -> Iterator[Report[Any]]:
    tables, rate = options.scale_count(TABLES), options.scale_rate(MOVES_PER_SECOND)
    title = f"moves: Gomoku at {tables:,} tables, {rate:g} moves/s"
    if options.baseline:
        yield _compare_checkouts(title, options, tables, rate, options.baseline)
        return
    report = Report(title, options.contenders, partial(run_steady_load, options, tables, rate))
    report.add_row("CPU a move, ms", lambda r: f"{r.window.ms_per_move:.3f}")
    if (rival := report.results.get("boardgame.io")) and (rival_figure := rival.window.ms_per_move):
        report.add_row(
            "against boardgame.io",
            lambda r: f"{r.window.ms_per_move / rival_figure:.2f}×",
            ", ".join(f"≤ {limit}× on {server}" for server, limit in _MAX_RATIO.items()),
            lambda r: r.is_valid and r.window.ms_per_move <= _MAX_RATIO[r.contender] * rival_figure,
        )
    report.add_row(
        "delay p50 / p99, ms",
        lambda r: f"{r.window.p50:.1f} / {r.window.p99:.1f}",
        f"≤ {_MAX_P50_MS} / {_MAX_P99_MS}",
        lambda r: r.is_valid and r.window.p50 <= _MAX_P50_MS and r.window.p99 <= _MAX_P99_MS,
    )
    report.add_load_rows(lambda r: r.window)
    report.add_diagnostic_rows(lambda r: r.diagnostics)
    yield report


def _compare_checkouts(
    title: str, options: Options, tables: int, rate: float, baseline: Path
) -> Report[Any]:
    def alternate(server: str) -> dict[str, list[SteadyResult]]:
        results: dict[str, list[SteadyResult]] = {"this": [], "baseline": []}
        for side in _TRIAL_ORDER:
            chosen = replace(options, checkout=baseline) if side == "baseline" else options
            results[side].append(run_steady_load.__wrapped__(chosen, tables, rate, server))
        return results

    def format_costs(trials: list[SteadyResult]) -> str:
        costs = (f"{t.window.ms_per_move:.3f}{'' if t.is_valid else ' (invalid)'}" for t in trials)
        return ", ".join(costs)

    def get_mean(trials: list[SteadyResult]) -> float:
        return fmean(trial.window.ms_per_move for trial in trials) or math.nan

    report = Report(f"{title}, against {baseline}", options.servers, alternate)
    report.add_row("CPU a move, ms: this checkout", lambda r: format_costs(r["this"]))
    report.add_row("CPU a move, ms: baseline", lambda r: format_costs(r["baseline"]))
    report.add_row("ratio", lambda r: f"{get_mean(r['this']) / get_mean(r['baseline']):.2f}×")
    return report
