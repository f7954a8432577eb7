"""The 5×5 board and its 36 patterns."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from game.rules.boards import Grid, Point, Stones

GRID = Grid(5)
FOLK_CAPTURES = {"square": 1, "three": 1, "four": 1, "tiger": 2, "sky": 3}


@dataclass(frozen=True, slots=True)
class Pattern:
    kind: str
    points: Stones


def _to_points(places: Iterable[tuple[int, int]]) -> Stones:
    points = (GRID.at(column, row) for column, row in places)
    return frozenset(point for point in points if point is not None)


def _generate_patterns() -> Iterator[Pattern]:
    across = range(GRID.size)
    for x in across[:-1]:
        for y in across[:-1]:
            yield Pattern("square", _to_points([(x, y), (x + 1, y), (x, y + 1), (x + 1, y + 1)]))
    for line in across:
        yield Pattern("tiger", _to_points((line, y) for y in across))
        yield Pattern("tiger", _to_points((x, line) for x in across))
    for shift in range(-2, 3):
        kind = ("sky", "four", "three")[abs(shift)]
        yield Pattern(kind, _to_points((x, x + shift) for x in across))
        yield Pattern(kind, _to_points((x, across[-1] - x + shift) for x in across))


PATTERNS = tuple(_generate_patterns())
NEIGHBOURS = tuple(
    sorted(_to_points([(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)]))
    for y in range(GRID.size)
    for x in range(GRID.size)
)
_PATTERNS_BY_POINT = tuple([p for p in PATTERNS if point in p.points] for point in GRID.points)


def find_patterns_through(stones: Stones, point: Point) -> tuple[Pattern, ...]:
    return tuple(pattern for pattern in _PATTERNS_BY_POINT[point] if pattern.points <= stones)
