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


def _on_board(places: Iterable[tuple[int, int]]) -> Stones:
    points = (GRID.at(column, row) for column, row in places)
    return frozenset(point for point in points if point is not None)


def _patterns() -> Iterator[Pattern]:
    across = range(GRID.size)
    for x in across[:-1]:
        for y in across[:-1]:
            yield Pattern("square", _on_board([(x, y), (x + 1, y), (x, y + 1), (x + 1, y + 1)]))
    for line in across:
        yield Pattern("tiger", _on_board((line, y) for y in across))
        yield Pattern("tiger", _on_board((x, line) for x in across))
    for shift in range(-2, 3):
        kind = ("sky", "four", "three")[abs(shift)]
        yield Pattern(kind, _on_board((x, x + shift) for x in across))
        yield Pattern(kind, _on_board((x, across[-1] - x + shift) for x in across))


PATTERNS = tuple(_patterns())
NEIGHBOURS = tuple(
    sorted(_on_board([(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)]))
    for y in range(GRID.size)
    for x in range(GRID.size)
)
_THROUGH = tuple([p for p in PATTERNS if point in p.points] for point in GRID.points)


def patterns_through(stones: Stones, point: Point) -> tuple[Pattern, ...]:
    return tuple(pattern for pattern in _THROUGH[point] if pattern.points <= stones)
