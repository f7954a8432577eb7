"""Points, colours and starting positions, shared by the board games."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from typing import TypeAlias

from game.rules.interface import Seat, Setup
from game.rules.notation import tidy
from game.rules.refusal import BadSetup, IllegalMove, gettext_noop

Point: TypeAlias = int
"""An index on the board, row by row from a1 at the bottom left."""
Stones: TypeAlias = frozenset[Point]
Colour: TypeAlias = int

BLACK, WHITE = 0, 1
COLOURS = ("black", "white")
DRAW = (0, 0)


def win_for(seat: Seat) -> tuple[int, int]:
    """Return the two seats' scores when `seat` wins."""
    return (1, -1) if seat == 0 else (-1, 1)


def point_taken(name: str) -> IllegalMove:
    return IllegalMove("point_taken", gettext_noop("%(point)s is not empty"), point=name)


@cache
def _get_point_names(size: int) -> tuple[str, ...]:
    return tuple(f"{chr(ord('a') + x)}{y + 1}" for y in range(size) for x in range(size))


@dataclass(frozen=True, slots=True)
class Position:
    stones: tuple[Stones, Stones]
    colour: Colour
    """The side to move."""


@dataclass(frozen=True, slots=True)
class Grid:
    """A square board. It converts between points and their names, such as "h8"."""

    size: int

    @property
    def points(self) -> range:
        return range(self.size**2)

    def at(self, column: int, row: int) -> Point | None:
        on_board = 0 <= column < self.size and 0 <= row < self.size
        return row * self.size + column if on_board else None

    def offset(self, point: Point, right: int, up: int) -> Point | None:
        return self.at(point % self.size + right, point // self.size + up)

    def name(self, point: Point) -> str:
        return _get_point_names(self.size)[point]

    def names(self, points: Iterable[Point]) -> tuple[str, ...]:
        return tuple(map(_get_point_names(self.size).__getitem__, points))

    def read(self, text: str) -> Point:
        """Parse a point's name that `tidy` has normalised, or raise IllegalMove."""
        parts = re.fullmatch("([a-z]) ?([0-9]{1,2})", text)
        point = self.at(ord(parts[1]) - ord("a"), int(parts[2]) - 1) if parts else None
        if point is None:
            message = gettext_noop("“%(text)s” is not a point from a1 to %(last)s")
            last = self.name(self.points[-1])
            raise IllegalMove("unreadable_move", message, text=text[:20], last=last)
        return point

    def read_position(self, setup: Setup, default_turn: Colour) -> Position | None:
        """Parse a set-up's starting position, or return None if the set-up is empty."""
        if unknown := setup.keys() - {*COLOURS, "turn"}:
            message = gettext_noop("a position has no “%(field)s”")
            raise BadSetup("bad_setup", message, field=min(unknown)[:40])
        if not setup:
            return None
        black, white = (self._read_stones(setup, colour) for colour in COLOURS)
        both = black + white
        if repeated := [point for point in set(both) if both.count(point) > 1]:
            message = gettext_noop("%(point)s has two stones")
            raise BadSetup("bad_setup", message, point=self.name(min(repeated)))
        turn = tidy(str(setup.get("turn", COLOURS[default_turn])))
        if turn not in COLOURS:
            raise BadSetup("bad_setup", gettext_noop("the set-up's “turn” must be black or white"))
        return Position((frozenset(black), frozenset(white)), COLOURS.index(turn))

    def _read_stones(self, setup: Setup, colour: str) -> list[Point]:
        text = setup.get(colour, "")
        if not isinstance(text, str):
            message = gettext_noop("the set-up's “%(field)s” must be points in one string")
            raise BadSetup("bad_setup", message, field=colour)
        try:
            return [self.read(word) for word in tidy(text).split()]
        except IllegalMove as error:
            raise BadSetup("bad_setup", error.template, **error.values) from None
