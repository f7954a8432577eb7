"""The state of a Gomoku match, and its moves."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Literal, TypeAlias

from game.rules.boards import BLACK, Colour, Point, Stones
from game.rules.gomoku.lines import GRID
from game.rules.interface import Seat

Stage = Literal["opening", "choosing", "playing", "over"]


@dataclass(frozen=True, slots=True)
class Place:
    point: Point

    def __str__(self) -> str:
        return GRID.name(self.point)


class Choice(StrEnum):
    TAKE_BLACK = "take black"
    TAKE_WHITE = "take white"
    PLACE_TWO = "place two"


Move: TypeAlias = Place | Choice


@dataclass(frozen=True, slots=True)
class State:
    rule: str
    stage: Stage
    stones: tuple[Stones, Stones] = (frozenset(), frozenset())
    colour: Colour = BLACK
    """The colour of the next stone."""
    turn: Seat = 0
    black_seat: Seat | None = 0
    """None until swap2 has settled the colours."""
    placed: tuple[Point, ...] = ()
    row: tuple[Point, ...] = ()
    """The winning row, made by the seat in `turn`."""

    def is_empty(self, point: Point) -> bool:
        return point not in self.stones[0] and point not in self.stones[1]


def overlines_win(rule: str, colour: Colour) -> bool:
    return rule == "freestyle" or (rule == "renju" and colour != BLACK)
