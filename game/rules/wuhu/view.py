"""A Wuhu Qi match as it is sent to players and watchers. Nothing is hidden."""

from dataclasses import dataclass

from game.rules.boards import COLOURS
from game.rules.interface import Seat
from game.rules.wuhu import gameplay
from game.rules.wuhu.patterns import GRID
from game.rules.wuhu.state import Outcome, Stage, State


@dataclass(frozen=True, slots=True)
class ShownPattern:
    kind: str
    points: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class View:
    folk: bool
    stage: Stage
    colour: str
    black: tuple[str, ...]
    white: tuple[str, ...]
    marked: tuple[tuple[str, ...], ...]
    unplaced: tuple[int, ...]
    placed: tuple[str, ...]
    owed: int
    patterns: tuple[ShownPattern, ...]
    last: str | None
    last_steps: tuple[str | None, ...]
    quiet_steps: int
    moves: tuple[str, ...]
    """What this seat may do now."""
    outcome: Outcome | None


def build_view(state: State, seat: Seat | None) -> View:
    return View(
        folk=state.folk,
        stage=state.stage,
        colour=COLOURS[state.turn],
        black=GRID.names(sorted(state.live[0])),
        white=GRID.names(sorted(state.live[1])),
        marked=tuple(GRID.names(sorted(stones)) for stones in state.marked),
        unplaced=state.unplaced,
        placed=GRID.names(state.placed),
        owed=state.owed,
        patterns=tuple(
            ShownPattern(p.kind, GRID.names(sorted(p.points))) for p in state.new_patterns
        ),
        last=str(state.last) if state.last else None,
        last_steps=tuple(str(step) if step else None for step in state.last_steps),
        quiet_steps=state.quiet_steps,
        moves=tuple(map(str, gameplay.legal_moves(state))) if seat == state.turn else (),
        outcome=state.outcome,
    )
