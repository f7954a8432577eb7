"""A Gomoku match as it is sent to players and watchers. Nothing is hidden."""

from dataclasses import dataclass

from game.rules.boards import BLACK, COLOURS
from game.rules.gomoku import gameplay, renju
from game.rules.gomoku.lines import GRID
from game.rules.gomoku.state import Stage, State
from game.rules.interface import Seat


@dataclass(frozen=True, slots=True)
class View:
    rule: str
    stage: Stage
    black: tuple[str, ...]
    white: tuple[str, ...]
    colour: str
    black_seat: Seat | None
    placed: tuple[str, ...]
    last: str | None
    row: tuple[str, ...]
    forbidden: tuple[str, ...]
    calls: tuple[str, ...]


def build_view(state: State, seat: Seat | None) -> View:
    restricted = (state.rule, state.stage, state.colour) == ("renju", "playing", BLACK)
    return View(
        rule=state.rule,
        stage=state.stage,
        black=GRID.names(sorted(state.stones[0])),
        white=GRID.names(sorted(state.stones[1])),
        colour=COLOURS[state.colour],
        black_seat=state.black_seat,
        placed=GRID.names(state.placed),
        last=GRID.name(state.placed[-1]) if state.placed else None,
        row=GRID.names(state.row),
        forbidden=GRID.names(renju.find_forbidden_points(*state.stones)) if restricted else (),
        calls=tuple(map(str, gameplay.list_choices(state))) if seat == state.turn else (),
    )
