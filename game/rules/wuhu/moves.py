"""Wuhu Qi's moves (place, step and capture) and their notation."""

import re
from dataclasses import dataclass
from typing import TypeAlias

from game.rules.boards import Point
from game.rules.notation import tidy
from game.rules.wuhu.patterns import GRID


@dataclass(frozen=True, slots=True)
class Place:
    point: Point

    def __str__(self) -> str:
        return GRID.name(self.point)


@dataclass(frozen=True, slots=True)
class Step:
    source: Point
    point: Point

    def __str__(self) -> str:
        return f"{GRID.name(self.source)}-{GRID.name(self.point)}"


@dataclass(frozen=True, slots=True)
class Capture:
    point: Point

    def __str__(self) -> str:
        return f"x{GRID.name(self.point)}"


Move: TypeAlias = Place | Step | Capture


def read_move(text: str) -> Move:
    words = tidy(text)
    if capture := re.fullmatch("[x×] ?([a-z][0-9]+)", words):
        return Capture(GRID.read(capture[1]))
    if step := re.fullmatch("([a-z][0-9]+) ?[-–—−]? ?([a-z][0-9]+)", words):
        return Step(GRID.read(step[1]), GRID.read(step[2]))
    return Place(GRID.read(words))
