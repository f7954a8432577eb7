"""Freestyle Gomoku's wins by successive fours, on boards held as the bits of an integer.

In each function, `own` is the side to move.
"""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from game.rules.boards import Point
from game.rules.gomoku.lines import GRID
from scripts.puzzles.prover import Unsuitable

# Each row ends in a spare bit, so that no line wraps into the next row.
_ROW = GRID.size + 1
_BITS = [1 << point + point // GRID.size for point in GRID.points]
BOARD = sum(_BITS)
_WINDOWS = {step: sum(1 << step * n for n in range(5)) for step in (1, _ROW - 1, _ROW, _ROW + 1)}
_MAX_FOURS = 112
"""No side can place more stones."""


class Threats(NamedTuple):
    fives: int
    """The points that make five."""
    fours: dict[int, int]
    """Each point that makes a four, and the points that would then make five."""


def pack(points: Iterable[Point]) -> int:
    return sum(map(_BITS.__getitem__, points))


def unpack(bit: int) -> Point:
    index = bit.bit_length() - 1
    return index - index // _ROW


def split_bits(bits: int) -> list[int]:
    found = []
    while bits:
        found.append(bits & -bits)
        bits &= bits - 1
    return found


@lru_cache(maxsize=100_000)
def find_threats(own: int, other: int) -> Threats:
    fives, free = 0, BOARD & ~other
    fours: dict[int, int] = {}
    for step, window in _WINDOWS.items():
        # Add up the stones of every row of five at once. A row's bit is that of its first point.
        unblocked, ones, twos, carries = free, own, 0, 0
        for shift in range(step, 5 * step, step):
            stones = own >> shift
            unblocked &= free >> shift
            carries |= twos & ones & stones
            twos ^= ones & stones
            ones ^= stones
        for start in split_bits(unblocked & carries):
            fives |= window * start & ~own
        for start in split_bits(unblocked & twos & ones):
            gaps = window * start & ~own
            for point in split_bits(gaps):
                fours[point] = fours.get(point, 0) | gaps ^ point
    return Threats(fives, fours)


def find_open_rows(own: int, other: int, stones: int) -> int:
    """Return the points that add to one or two `stones`, in a row of four with both ends open."""
    points, free, empty = 0, BOARD & ~other, BOARD & ~(own | other)
    for step in _WINDOWS:
        starts, ones, twos = empty << step & empty >> 4 * step, 0, 0
        for shift in range(0, 4 * step, step):
            starts &= free >> shift
            twos ^= ones & own >> shift
            ones ^= own >> shift
        starts &= twos & ~ones if stones == 2 else ones & ~twos
        for shift in range(0, 4 * step, step):
            points |= starts << shift
    return points & empty


def find_defences(own: int, other: int) -> int:
    """Return the points that stop the other side's five or open fours; all if it has neither."""
    fives, fours = find_threats(other, own)
    if fives:
        return fives
    defences = BOARD
    for point, gaps in fours.items():
        if gaps.bit_count() > 1:
            defences &= point | gaps
    return defences


def list_safe_fours(own: int, other: int) -> dict[int, int]:
    """Return the fours that do not leave the other side a five."""
    fours, danger = find_threats(own, other).fours, find_threats(other, own).fives
    return {point: gaps for point, gaps in fours.items() if danger in (0, point)}


class FoursSearch:
    """Raises Unsuitable once it has looked at `max_nodes` positions."""

    def __init__(self, max_nodes: int) -> None:
        self._nodes_left = max_nodes
        self._winning_points: dict[tuple[int, int, int], int] = {}
        self._proved: set[tuple[int, int]] = set()

    def find_winning_point(self, own: int, other: int, fours_left: int = _MAX_FOURS) -> int:
        """Return a five, or else the first of the fours that force one, or else 0."""
        key = own, other, fours_left
        if key not in self._winning_points:
            self._count_node()
            self._winning_points[key] = self._search(*key)
        return self._winning_points[key]

    def needs_fours(self, own: int, other: int) -> bool:
        """Prove that any move but a four loses, here and after any run of fours.

        If so, the side to move either wins by fours or loses: it has no quieter win.
        """
        if (own, other) in self._proved or find_threats(other, own).fives.bit_count() > 1:
            return True
        self._count_node()
        fours, defences = find_threats(own, other).fours, find_defences(own, other)
        if defences == BOARD:
            return False
        for point in split_bits(defences):
            if point not in fours and not self.find_winning_point(other, own | point):
                return False
        for point, gaps in list_safe_fours(own, other).items():
            if gaps.bit_count() == 1 and not self.needs_fours(own | point, other | gaps):
                return False
        self._proved.add((own, other))
        return True

    def _search(self, own: int, other: int, fours_left: int) -> int:
        if fives := find_threats(own, other).fives:
            return fives & -fives
        fours = list_safe_fours(own, other) if fours_left else {}
        for point, gaps in sorted(fours.items(), key=lambda four: -four[1].bit_count()):
            if gaps.bit_count() > 1:
                return point
            if self.find_winning_point(own | point, other | gaps, fours_left - 1):
                return point
        return 0

    def _count_node(self) -> None:
        self._nodes_left -= 1
        if self._nodes_left < 0:
            raise Unsuitable
