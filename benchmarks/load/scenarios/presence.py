"""What a crowd of friends adds to the CPU of the moves, and how its presence traffic grows."""

import time
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

from benchmarks.load.options import Options
from benchmarks.load.report import Report
from benchmarks.load.scenarios.moves import MOVES_PER_SECOND, TABLES
from benchmarks.load.trial import Diagnostics, Window, start_trial

PEOPLE, FRIENDS, CIRCLES = 5000, 50, 10
CHANGES_PER_SECOND = 5
"""With this many, each of the crowd comes or goes every 17 minutes."""
_SETTLE_SECONDS = 12
"""Longer than someone stays away, and than the server takes to notice."""
_MAX_SHARE, _MAX_GROWTH = 0.1, 1.5


@dataclass(frozen=True, slots=True)
class PresenceResult:
    alone: Window
    few: Window
    """One circle is online, and changes as often as the whole crowd does."""
    crowd: Window
    still: Window
    """The whole crowd is online, and nobody comes or goes."""
    diagnostics: Diagnostics

    def get_added_share(self, window: Window) -> float:
        return window.cores / self.alone.cores - 1

    @property
    def is_valid(self) -> bool:
        return self.alone.kept_up and self.crowd.kept_up and not self.diagnostics.faults


def run(options: Options) -> Iterator[Report[Any]]:
    circle = max(FRIENDS + 1, options.scale_count(PEOPLE // CIRCLES))
    people, changes = circle * CIRCLES, options.scale_rate(CHANGES_PER_SECOND)
    title = (
        f"presence: {people:,} people on the home page with {FRIENDS} friends each, "
        f"{changes:g} comings and goings a second, "
        f"and {options.scale_rate(MOVES_PER_SECOND):g} moves/s"
    )
    report = Report(title, options.servers, partial(_run_trial, options, circle, changes))
    report.add_row("cores for the moves alone", lambda r: f"{r.alone.cores:.3f}")
    report.add_row("added by a still crowd", lambda r: f"{r.get_added_share(r.still):.1%}")
    report.add_row(
        "added by a crowd that changes",
        lambda r: f"{r.get_added_share(r.crowd):.1%}",
        f"≤ {_MAX_SHARE:.0%}",
        lambda r: r.is_valid and r.get_added_share(r.crowd) <= _MAX_SHARE,
    )
    report.add_row(
        f"frames a change, with {circle:,} and {people:,} online",
        lambda r: f"{r.few.frame_rate / changes:.0f}, {r.crowd.frame_rate / changes:.0f}",
        f"grows ≤ {_MAX_GROWTH}×",
        lambda r: 0 < r.crowd.frame_rate <= _MAX_GROWTH * r.few.frame_rate,
    )
    report.add_row(
        "frames with no change", lambda r: f"{r.still.frames:,}", "0", lambda r: not r.still.frames
    )
    report.add_load_rows(lambda r: r.crowd)
    report.add_diagnostic_rows(lambda r: r.diagnostics)
    yield report


def _run_trial(options: Options, circle: int, changes: float, server: str) -> PresenceResult:
    with start_trial("presence", server, options) as trial:

        def settle_and_measure(label: str, changes_per_second: float) -> Window:
            trial.drivers("changePresence", changes_per_second)
            time.sleep(_SETTLE_SECONDS)
            return trial.measure(label)

        trial.server.call_in_shell("fixtures.create_people", circle * CIRCLES, circle, FRIENDS)
        trial.seat("gomoku", options.scale_count(TABLES))
        trial.start_moves(options.scale_rate(MOVES_PER_SECOND))
        alone = trial.measure("alone")
        trial.set_up("addPeople", circle)
        few = settle_and_measure("few", changes)
        trial.set_up("addPeople", circle * (CIRCLES - 1))
        crowd = settle_and_measure("crowd", changes)
        still = settle_and_measure("still", 0)
        return PresenceResult(alone, few, crowd, still, trial.finish())
