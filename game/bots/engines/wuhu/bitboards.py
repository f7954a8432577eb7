"""Sets of stones as 25 bits, and the patterns and steps that they make."""

from collections.abc import Iterable

import numpy as np

from game.bots.engines.jit import jit
from game.rules.boards import Point
from game.rules.wuhu.patterns import FOLK_CAPTURES, GRID, PATTERNS

POINTS = len(GRID.points)
ALL = (1 << POINTS) - 1


def pack_points(points: Iterable[Point]) -> int:
    return sum(1 << point for point in points)


MASKS = np.array([pack_points(pattern.points) for pattern in PATTERNS])
_PATTERNS_AT = np.zeros((POINTS, 12, 2), np.int64)
"""The patterns through each point with their captures under `folk`, and then zeros."""
for _point in GRID.points:
    _found = [
        (pack_points(p.points), FOLK_CAPTURES[p.kind]) for p in PATTERNS if _point in p.points
    ]
    _PATTERNS_AT[_point, : len(_found)] = _found
_LEFT_EDGE = pack_points(range(0, POINTS, GRID.size))
_RIGHT_EDGE = _LEFT_EDGE << 4


@jit
def get_adjacent(stones: int) -> int:
    """Return every point that is one step from a stone."""
    sideways = (stones & ~_RIGHT_EDGE) << 1 | (stones & ~_LEFT_EDGE) >> 1
    return (sideways | stones << 5 | stones >> 5) & ALL


@jit
def can_step(own: int, other: int) -> bool:
    return get_adjacent(own) & ~(own | other) != 0


@jit
def count_captures(stones: int, point: int) -> int:
    """Return how many stones the patterns through a point capture under `folk`; 0 if none."""
    total = index = 0
    while _PATTERNS_AT[point, index, 0]:
        if stones & _PATTERNS_AT[point, index, 0] == _PATTERNS_AT[point, index, 0]:
            total += _PATTERNS_AT[point, index, 1]
        index += 1
    return total


@jit
def get_pattern_stones(stones: int) -> int:
    members = 0
    for mask in MASKS:
        if stones & mask == mask:
            members |= mask
    return members
