"""The CPU of a Dou Dizhu move, against a Gomoku move's."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from benchmarks.load.options import Options
from benchmarks.load.report import Report
from benchmarks.load.scenarios.moves import MOVES_PER_SECOND, TABLES, SteadyResult, run_steady_load

_MAX_RATIO = 2


@dataclass(frozen=True, slots=True)
class CardsResult:
    gomoku: SteadyResult
    cards: SteadyResult

    @property
    def ratio(self) -> float:
        return self.cards.window.ms_per_move / (self.gomoku.window.ms_per_move or math.nan)


def run(options: Options) -> Iterator[Report[CardsResult]]:
    tables, rate = options.scale_count(TABLES), options.scale_rate(MOVES_PER_SECOND)

    def play_both(server: str) -> CardsResult:
        run_game = partial(run_steady_load, options, tables, rate, server)
        return CardsResult(run_game(), run_game("doudizhu"))

    title = f"cards: Dou Dizhu at {tables:,} tables, {rate:g} moves/s"
    report = Report(title, options.servers, play_both)
    report.add_row("CPU a move, ms", lambda r: f"{r.cards.window.ms_per_move:.3f}")
    report.add_row(
        "against a Gomoku move",
        lambda r: f"{r.ratio:.2f}× of {r.gomoku.window.ms_per_move:.3f} ms",
        f"≤ {_MAX_RATIO}×",
        lambda r: r.cards.is_valid and r.gomoku.is_valid and r.ratio <= _MAX_RATIO,
    )
    report.add_load_rows(lambda r: r.cards.window)
    report.add_diagnostic_rows(lambda r: r.cards.diagnostics)
    report.add_schedule_row(lambda r: r.gomoku.window, "Gomoku moves")
    report.add_diagnostic_rows(lambda r: r.gomoku.diagnostics, "Gomoku ")
    yield report
