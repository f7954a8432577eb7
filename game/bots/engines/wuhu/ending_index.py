"""A number for each ending of up to eight stones, the same for its rotations and reflections."""

from itertools import combinations
from math import comb

import numpy as np

from game.bots.engines.compiling import Struct, compiled, count_bits, layout, lowest_bit, new
from game.bots.engines.wuhu.stones import POINTS
from game.rules.wuhu.turns import MIN_STONES

MOST_STONES = 8
_SIDE = range(MIN_STONES, MOST_STONES - MIN_STONES + 1)
_CHOOSE = np.array([[comb(n, k) for k in range(_SIDE.stop + 1)] for n in range(POINTS + 1)])
_GRID = np.arange(POINTS).reshape(5, 5)
_TURNS = np.array([np.rot90(grid, n).ravel() for grid in (_GRID, _GRID.T) for n in range(4)])

# Every set of each size, in the order of `_rank`, and its eight images.
_SETS = [
    sorted(sum(1 << p for p in points) for points in combinations(range(POINTS), size))
    for size in _SIDE
]
_ALL_SETS = np.concatenate(_SETS)
_IMAGES = (_ALL_SETS[:, None] >> np.arange(POINTS) & 1) @ (1 << _TURNS.T)
_LEAST = _IMAGES.min(axis=1)
_SHAPES = [np.unique(_LEAST[np.isin(_ALL_SETS, sets)]) for sets in _SETS]
_FIRST_SET = np.array([0] * _SIDE.start + [sum(map(len, _SETS[:n])) for n in range(len(_SIDE))])

_STARTS, SIZE = np.zeros((_SIDE.stop, _SIDE.stop), np.int64), 0
for _own, _other in sorted(((a, b) for a in _SIDE for b in _SIDE if a + b <= MOST_STONES), key=sum):
    _STARTS[_own, _other] = SIZE
    SIZE += len(_SHAPES[_other - _SIDE.start]) * comb(POINTS - _other, _own)

_WAITING = layout(least=np.int32, shape=np.int16, turns=np.uint8)
ENDINGS = layout(sets=(_WAITING, len(_ALL_SETS)), results=(np.int8, SIZE))
"""A result is the steps to the next capture: above 0 if the side to step wins, 0 if drawn."""


def unsolved() -> Struct:
    endings = new(ENDINGS)
    endings.sets["least"] = _LEAST
    endings.sets["shape"] = np.concatenate(
        [
            np.searchsorted(shapes, _LEAST[first : first + len(sets)])
            for shapes, sets, first in zip(_SHAPES, _SETS, _FIRST_SET[_SIDE.start :], strict=True)
        ]
    )
    endings.sets["turns"] = (_LEAST[:, None] == _IMAGES) @ (1 << np.arange(8))
    return endings


@compiled
def _rank(stones: int, taken: int) -> int:
    """Return the set's place among those of its size on the points not taken."""
    rank, count = 0, 1
    while stones:
        below = (stones & -stones) - 1
        rank += _CHOOSE[count_bits(below & ~taken), count]
        stones, count = stones & stones - 1, count + 1
    return rank


@compiled
def waiting_set(endings: Struct, stones: int) -> Struct:
    return endings.sets[_FIRST_SET[count_bits(stones)] + _rank(stones, 0)]


@compiled
def index_of(endings: Struct, own: int, other: int) -> int:
    """`own` is to step. The board is turned so that `other` is the least number that it can be."""
    waiting, size, other_size = waiting_set(endings, other), count_bits(own), count_bits(other)
    turns, least = int(waiting.turns), 1 << POINTS
    while turns:
        image, rest = 0, own
        while rest:
            image |= 1 << _TURNS[lowest_bit(turns), lowest_bit(rest)]
            rest &= rest - 1
        least, turns = min(least, image), turns & turns - 1
    start = _STARTS[size, other_size] + waiting.shape * _CHOOSE[POINTS - other_size, size]
    return int(start + _rank(least, waiting.least))
