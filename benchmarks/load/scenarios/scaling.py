"""What each table, watcher and lobby viewer costs, with few of them and with ten times as many."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from benchmarks.load.options import Options
from benchmarks.load.report import Report, format_delays
from benchmarks.load.trial import Diagnostics, Trial, Window, start_trial

_TABLES, _MOVE_RATE_PER_TABLE = 100, 0.5
# Many watchers at few tables, or their cost would drown in that of the moves.
_WATCHERS, _WATCHED_TABLES, _WATCHED_MOVE_RATE = 200, 4, 16
_VIEWERS, _NEW_TABLE_RATE, _TABLES_LISTED = 400, 2, 50
_MAX_GROWTH = 1.5


@dataclass(frozen=True, slots=True)
class ScalingResult:
    count: int
    none: Window
    few: Window
    many: Window
    diagnostics: Diagnostics

    def get_unit_costs(self, figure: Callable[[Window], float]) -> tuple[float, float]:
        """Return what one more adds to the figure, among few and among many."""
        few, many = (figure(window) - figure(self.none) for window in (self.few, self.many))
        return few / self.count, many / (10 * self.count)

    def format_costs(self, figure: Callable[[Window], float]) -> str:
        return " → ".join(f"{cost:,.1f}" for cost in self.get_unit_costs(figure))

    @property
    def ratio(self) -> float:
        few, many = self.get_unit_costs(lambda window: window.cores)
        return many / few if min(few, many) > 0 else math.nan

    @property
    def is_valid(self) -> bool:
        return self.few.kept_up and self.many.kept_up and not self.diagnostics.faults


def run(options: Options) -> Iterator[Report[ScalingResult]]:
    report = _build_report("table", options.scale_count(_TABLES), _grow_tables, options)
    report.add_load_rows(lambda r: r.many)
    yield report

    report = _build_report("watcher", options.scale_count(_WATCHERS), _grow_watchers, options)
    report.add_row("frames a second to each", lambda r: r.format_costs(lambda w: w.frame_rate))
    report.add_row("the seats' delay with none", lambda r: format_delays(r.none))
    report.add_load_rows(lambda r: r.many)
    yield report

    report = _build_report("lobby viewer", options.scale_count(_VIEWERS), _grow_viewers, options)
    report.add_row("new tables a second", lambda r: f"{r.many.tables / r.many.seconds:.1f}")
    report.add_row(
        "frames a second to each",
        lambda r: r.format_costs(lambda w: w.frame_rate),
        "batched: ≤ 1",
        lambda r: 0 < r.many.frames / (10 * r.count + 1) <= math.ceil(r.many.seconds),
    )
    yield report


def _build_report(
    what: str, count: int, grow: Callable[[Trial, int], Iterator[None]], options: Options
) -> Report[ScalingResult]:
    """Measure at each yield of `grow`: with none, with `count`, and with ten times as many."""

    def measure(server: str) -> ScalingResult:
        with start_trial(f"{what.replace(' ', '-')}s", server, options) as trial:
            stages = zip(grow(trial, count), ("none", "few", "many"), strict=True)
            none, few, many = [trial.measure(label) for _, label in stages]
            return ScalingResult(count, none, few, many, trial.finish())

    title = f"scaling: {count:,} → {10 * count:,} {what}s"
    report = Report(title, options.servers, measure)
    report.add_row(f"CPU a {what}, µs a second", lambda r: r.format_costs(lambda w: 1e6 * w.cores))
    report.add_row(
        "growth",
        lambda r: "lost in the noise" if math.isnan(r.ratio) else f"{r.ratio:.2f}×",
        f"≤ {_MAX_GROWTH}×",
        lambda r: r.is_valid and r.ratio <= _MAX_GROWTH,
    )
    report.add_row(f"KiB a {what}", lambda r: r.format_costs(lambda w: w.kib))
    report.add_row(
        "cores: none / few / many",
        lambda r: " / ".join(f"{window.cores:.3f}" for window in (r.none, r.few, r.many)),
    )
    report.add_diagnostic_rows(lambda r: r.diagnostics)
    return report


def _grow_tables(trial: Trial, count: int) -> Iterator[None]:
    # One table pays for all that the server loads on first use.
    trial.seat("gomoku", 1)
    yield
    for added, total in (count - 1, count), (9 * count, 10 * count):
        trial.drivers("stop")
        trial.seat("gomoku", added)
        trial.start_moves(total * _MOVE_RATE_PER_TABLE * trial.options.pace)
        yield


def _grow_watchers(trial: Trial, count: int) -> Iterator[None]:
    trial.seat("gomoku", _WATCHED_TABLES)
    for added in 0, count, 9 * count:
        trial.drivers("stop")
        trial.set_up("addWatchers", trial.create_watchers(added), added)
        trial.start_moves(_WATCHED_MOVE_RATE * trial.options.pace)
        yield


def _grow_viewers(trial: Trial, count: int) -> Iterator[None]:
    trial.create_tables("gomoku", _TABLES_LISTED)
    trial.drivers("openTables", _NEW_TABLE_RATE)
    # "None" is one viewer, as the first one makes the server read the list, which is a fixed cost.
    for added in 1, count, 9 * count:
        trial.set_up("addViewers", added)
        yield
