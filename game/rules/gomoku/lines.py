"""Rows of stones on the 15×15 board."""

from itertools import takewhile
from typing import TypeAlias

from game.rules.boards import Grid, Point, Stones

GRID = Grid(15)

Ray: TypeAlias = tuple[Point, ...]
Line: TypeAlias = tuple[Ray, Ray]
"""The points on either side of one, nearest first, as far as the edges."""


def _ray(point: Point, right: int, up: int) -> Ray:
    steps = (GRID.shifted(point, right * n, up * n) for n in range(1, GRID.size))
    return tuple(step for step in steps if step is not None)


LINES: tuple[tuple[Line, ...], ...] = tuple(
    tuple((_ray(p, -x, -y), _ray(p, x, y)) for x, y in ((1, 0), (0, 1), (1, 1), (1, -1)))
    for p in GRID.points
)
"""The four lines through each point."""


def reach(stones: Stones, ray: Ray) -> int:
    return len(list(takewhile(stones.__contains__, ray)))


def row_through(stones: Stones, point: Point, line: Line) -> tuple[Point, ...]:
    back, forth = (ray[: reach(stones, ray)] for ray in line)
    return (*reversed(back), point, *forth)


def find_winning_row(stones: Stones, point: Point, overlines_win: bool) -> tuple[Point, ...]:
    """Return the five that a stone on `point` makes, or nothing."""
    for line in LINES[point]:
        if stones.isdisjoint(line[0][:1] + line[1][:1]):
            continue
        row = row_through(stones, point, line)
        if len(row) == 5 or (overlines_win and len(row) > 5):
            return row
    return ()
