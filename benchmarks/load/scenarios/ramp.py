"""Delay and CPU as the moves come ever faster, which shows how much one worker can take."""

from collections.abc import Iterator
from functools import partial

from benchmarks.load.chart import draw_chart
from benchmarks.load.options import Options
from benchmarks.load.report import Report
from benchmarks.load.servers import TrialError
from benchmarks.load.trial import Window, start_trial

_TABLES = 1000
_RATES = 250, 500, 1000, 1500, 2000, 3000, 4000


def run(options: Options) -> Iterator[Report[dict[float, Window]]]:
    rates = [options.scale_rate(rate) for rate in _RATES]
    title = f"ramp: Gomoku at {options.scale_count(_TABLES):,} tables"
    report = Report(title, options.contenders, partial(_run_ramp, options, rates))
    for rate in rates:
        report.add_row(f"{rate:g} moves/s: p50 / p99, ms; cores", partial(_format_window, rate))
    if options.chart:
        lines = {
            name: {rate: window.p99 for rate, window in windows.items()}
            for name, windows in report.results.items()
        }
        options.chart.write_text(draw_chart(lines), "utf-8")
    yield report


def _run_ramp(options: Options, rates: list[float], contender: str) -> dict[float, Window]:
    """Return a window for each rate, up to the last that the contender keeps up with."""
    windows = {}
    with start_trial("ramp", contender, options) as trial:
        trial.seat("gomoku", options.scale_count(_TABLES))
        trial.set_up("playHeadStart", options.head_start)
        for rate in rates:
            trial.drivers("play", rate)
            window = trial.measure(f"{rate:g}")
            if faults := trial.finish().faults:
                raise TrialError(f"faults at {rate:g} moves/s: {dict(faults)}")
            if not window.kept_up:
                break
            windows[rate] = window
    return windows


def _format_window(rate: float, windows: dict[float, Window]) -> str:
    if window := windows.get(rate):
        return f"{window.p50:,.0f} / {window.p99:,.0f}; {window.cores:.2f}"
    return "falls behind"
