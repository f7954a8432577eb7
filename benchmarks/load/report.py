"""A Markdown table with a row for each measure and a column for each contender."""

from collections.abc import Callable, Iterable
from typing import Generic, TypeVar

from benchmarks.load.options import SERVERS
from benchmarks.load.servers import TrialError, log_progress
from benchmarks.load.trial import Diagnostics, Window

Result = TypeVar("Result")


class Report(Generic[Result]):
    def __init__(self, title: str, names: Iterable[str], run: Callable[[str], Result]) -> None:
        """Call `run` for each contender, and keep its result or its error."""
        self.results: dict[str, Result] = {}
        self.errors: dict[str, TrialError] = {}
        for name in names:
            try:
                self.results[name] = run(name)
            except TrialError as error:
                log_progress(f"  {error}")
                self.errors[name] = error
        self._title = title
        self._rows: list[list[str]] = []

    def add_row(
        self,
        measure: str,
        figure: Callable[[Result], str],
        target: str = "",
        is_met: Callable[[Result], bool] | None = None,
    ) -> None:
        """Add a row. Only Teahouse's cells are marked as having met or missed the target."""
        cells = []
        for name, result in self.results.items():
            cells.append(figure(result))
            if is_met and name in (*SERVERS, "Teahouse"):
                cells[-1] += " met" if is_met(result) else " **missed**"
        self._rows.append([measure, *cells, target])

    def add_schedule_row(self, window: Callable[[Result], Window], measure: str = "moves") -> None:
        self.add_row(
            f"{measure} shown / due",
            lambda r: _format_progress(window(r)),
            "keeps up",
            lambda r: window(r).kept_up,
        )

    def add_load_rows(self, window: Callable[[Result], Window]) -> None:
        self.add_row("delay p50 / p99 / longest, ms", lambda r: format_delays(window(r)))
        self.add_schedule_row(window)
        self.add_row("matches ended", lambda r: f"{window(r).matches:,}")
        self.add_row("cores: server / driver", lambda r: _format_cores(window(r)))

    def add_diagnostic_rows(self, get: Callable[[Result], Diagnostics], prefix: str = "") -> None:
        self.add_row(f"{prefix}set-up, s", lambda r: _format_setup(get(r)))
        self.add_row(
            f"{prefix}faults",
            lambda r: ", ".join(f"{n:,} {kind}" for kind, n in get(r).faults.items()) or "none",
            "none",
            lambda r: not get(r).faults,
        )

    def __str__(self) -> str:
        names = [f"Teahouse, {name}" if name in SERVERS else name for name in self.results]
        rows = [["", *names, "target"], ["---", *["--:"] * len(names), "---"], *self._rows]
        table = "\n".join(f"| {' | '.join(row)} |" for row in rows) if names else ""
        failures = [f"{name} **broke down**: {why}" for name, why in self.errors.items()]
        return "\n\n".join(filter(None, [f"### {self._title}", table, *failures]))


def format_delays(window: Window) -> str:
    at_least = "≥ " if window.unshown else ""
    return f"{at_least}{window.p50:,.1f} / {window.p99:,.1f} / {window.longest:,.0f}"


def _format_progress(window: Window) -> str:
    late = f" ({window.unshown:,} still owed after it)" if window.unshown else ""
    return f"{window.moves:,} / {window.due:,}{late}"


def _format_cores(window: Window) -> str:
    return f"{window.cores:.2f} / {window.driver_cpu_seconds / window.seconds:.2f}"


def _format_setup(diagnostics: Diagnostics) -> str:
    count = diagnostics.tables_in_phase
    cut = f" ({count:,} tables got no head start)" if count else ""
    return f"{diagnostics.set_up_seconds:.1f}{cut}"
