"""Delay and memory with ten thousand players seated."""

from collections.abc import Iterator
from functools import partial

from benchmarks.load.options import Options
from benchmarks.load.report import Report
from benchmarks.load.scenarios.moves import SteadyResult, run_steady_load

_TABLES, _MOVES_PER_SECOND = 5000, 1000
MAX_P99_MS = 250
_MAX_KIB = 40


def run(options: Options) -> Iterator[Report[SteadyResult]]:
    tables, rate = options.scale_count(_TABLES), options.scale_rate(_MOVES_PER_SECOND)
    sockets = 2 * tables
    title = f"crowd: {sockets:,} seated sockets, {rate:g} moves/s"
    report = Report(title, options.contenders, partial(run_steady_load, options, tables, rate))
    report.add_row(
        "p99, ms",
        lambda r: f"{r.window.p99:,.1f}",
        f"≤ {MAX_P99_MS}",
        lambda r: r.is_valid and r.window.p99 <= MAX_P99_MS,
    )
    if (rival := report.results.get("boardgame.io")) and (rival_figure := rival.window.p99):
        report.add_row(
            "against boardgame.io",
            lambda r: f"{r.window.p99 / rival_figure:.2f}×",
            "≤ 1×",
            lambda r: r.is_valid and r.window.p99 <= rival_figure,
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
    report.add_row("MiB: empty / in play", lambda r: f"{r.empty_kib >> 10} / {r.window.kib >> 10}")
    report.add_row("CPU a move, ms", lambda r: f"{r.window.ms_per_move:.3f}")
    report.add_load_rows(lambda r: r.window)
    report.add_diagnostic_rows(lambda r: r.diagnostics)
    yield report
