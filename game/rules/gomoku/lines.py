"""The lines of the 15×15 board, and the search for five in a row."""

from itertools import takewhile
from typing import TypeAlias

from game.rules.boards import Grid, Point, Stones

GRID = Grid(15)

Ray: TypeAlias = tuple[Point, ...]
Line: TypeAlias = tuple[Ray, Ray]
"""The two opposite rays from a point. Each runs from its neighbour to the board's edge."""


def _build_ray(point: Point, right: int, up: int) -> Ray:
    steps = (GRID.offset(point, right * n, up * n) for n in range(1, GRID.size))
    return tuple(step for step in steps if step is not None)


LINES: tuple[tuple[Line, ...], ...] = tuple(
    tuple(
        (_build_ray(p, -x, -y), _build_ray(p, x, y)) for x, y in ((1, 0), (0, 1), (1, 1), (1, -1))
    )
    for p in GRID.points
)
"""The four lines through each point."""


def count_run(stones: Stones, ray: Ray) -> int:
    """Count the consecutive stones at the start of `ray`."""
    return len(list(takewhile(stones.__contains__, ray)))


def find_winning_row(stones: Stones, point: Point, overlines_win: bool) -> tuple[Point, ...]:
    """Return the winning row that a stone on `point` makes, or an empty tuple."""
    for back, forth in LINES[point]:
        if (back and back[0] in stones) or (forth and forth[0] in stones):
            before, after = count_run(stones, back), count_run(stones, forth)
            if before + after == 4 or (overlines_win and before + after > 4):
                return (*reversed(back[:before]), point, *forth[:after])
    return ()
