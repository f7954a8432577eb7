"""A Wuhu Qi match at one moment. Seat 0 is Black, so a colour is also a seat."""

from dataclasses import dataclass
from typing import Literal

from game.rules.boards import BLACK, Colour, Point, Stones
from game.rules.wuhu.moves import Move, Step
from game.rules.wuhu.patterns import Pattern

Stage = Literal["placing", "removing", "moving", "over"]
Outcome = Literal["too_few", "blocked", "repetition", "no_captures"]

NOTHING: tuple[Stones, ...] = (frozenset(), frozenset())


@dataclass(frozen=True, slots=True)
class State:
    folk: bool
    stage: Stage = "placing"
    turn: Colour = BLACK
    live: tuple[Stones, ...] = NOTHING
    marked: tuple[Stones, ...] = NOTHING
    unplaced: tuple[int, ...] = (13, 12)
    placed: tuple[Point, ...] = ()
    owed: int = 0
    """Captures that the side on turn has still to make."""
    made: tuple[Pattern, ...] = ()
    last: Move | None = None
    last_steps: tuple[Step | None, ...] = (None, None)
    quiet_steps: int = 0
    positions: tuple[tuple[tuple[Stones, ...], Colour], ...] = ()
    """Those since the last capture, as no earlier one can come back."""
    outcome: Outcome | None = None
    loser: Colour | None = None

    @property
    def opponent(self) -> Colour:
        return 1 - self.turn

    def is_empty(self, point: Point) -> bool:
        return not any(point in stones for stones in (*self.live, *self.marked))
