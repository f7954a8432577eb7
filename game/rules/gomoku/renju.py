"""Find the points that Renju forbids to Black."""

from functools import lru_cache
from typing import Literal

from game.rules.boards import Point, Stones
from game.rules.gomoku.lines import GRID, LINES, Line, count_run, find_winning_row

Foul = Literal["overline", "double_four", "double_three"]


def find_foul(black: Stones, white: Stones, point: Point) -> Foul | None:
    """Return the foul that a black stone on the empty `point` would be, if any."""
    # Only a line with two more black stones nearby can hold a three or better.
    lines = [
        line for line in LINES[point] if len(black.intersection(line[0][:4] + line[1][:4])) > 1
    ]
    if not lines or find_winning_row(black, point, overlines_win=False):
        return None
    if find_winning_row(black, point, overlines_win=True):
        return "overline"
    black = black | {point}
    if sum(_count_fours(black, white, line) for line in lines) > 1:
        return "double_four"
    if len(lines) > 1 and sum(_is_open_three(black, white, line) for line in lines) > 1:
        return "double_three"
    return None


@lru_cache(maxsize=256)
def find_forbidden_points(black: Stones, white: Stones) -> tuple[Point, ...]:
    empty = (point for point in GRID.points if point not in black and point not in white)
    return tuple(point for point in empty if find_foul(black, white, point))


def _get_row_length(black: Stones, line: Line) -> int:
    return 1 + count_run(black, line[0]) + count_run(black, line[1])


def _get_open_ends(black: Stones, white: Stones, line: Line) -> list[Point]:
    """Return the empty points at either end of the row through the line's centre."""
    beyond = (ray[count_run(black, ray) :][:1] for ray in line)
    return [end for ends in beyond for end in ends if end not in white]


def _count_ways_to_five(black: Stones, white: Stones, line: Line) -> int:
    ends = _get_open_ends(black, white, line)
    return sum(_get_row_length(black | {end}, line) == 5 for end in ends)


def _count_fours(black: Stones, white: Stones, line: Line) -> int:
    """Count the line's fours. A straight four counts once, but a broken line may hold two."""
    ways = _count_ways_to_five(black, white, line)
    return min(ways, 1) if _get_row_length(black, line) == 4 else ways


def _is_open_three(black: Stones, white: Stones, line: Line) -> bool:
    return any(
        _get_row_length(black | {end}, line) == 4
        and _count_ways_to_five(black | {end}, white, line) == 2
        and not find_winning_row(black, end, overlines_win=False)
        and not find_foul(black, white, end)
        for end in _get_open_ends(black, white, line)
    )
