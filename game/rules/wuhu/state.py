"""The state of a Wuhu Qi match. Seat 0 is Black, so a colour is also a seat."""

from dataclasses import dataclass
from typing import Literal

from game.rules.boards import BLACK, Colour, Point, Stones
from game.rules.wuhu.moves import Move, Step
from game.rules.wuhu.patterns import Pattern

Stage = Literal["placing", "removing", "moving", "over"]
Outcome = Literal["too_few", "blocked", "repetition", "no_captures"]

NO_STONES: tuple[Stones, ...] = (frozenset(), frozenset())


@dataclass(frozen=True, slots=True)
class State:
    folk: bool
    stage: Stage = "placing"
    turn: Colour = BLACK
    live: tuple[Stones, ...] = NO_STONES
    marked: tuple[Stones, ...] = NO_STONES
    """Captured stones that block their points until the board is full. The rest are `live`."""
    unplaced: tuple[int, ...] = (13, 12)
    placed: tuple[Point, ...] = ()
    owed: int = 0
    """How many captures the side on turn must still make."""
    new_patterns: tuple[Pattern, ...] = ()
    last: Move | None = None
    last_steps: tuple[Step | None, ...] = (None, None)
    quiet_steps: int = 0
    positions: tuple[tuple[tuple[Stones, ...], Colour], ...] = ()
    """The positions since the last capture, for the repetition draw. Earlier ones cannot recur."""
    outcome: Outcome | None = None
    loser: Colour | None = None

    @property
    def opponent(self) -> Colour:
        return 1 - self.turn

    def is_empty(self, point: Point) -> bool:
        return not any(point in stones for stones in (*self.live, *self.marked))
