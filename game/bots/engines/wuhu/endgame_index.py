"""Numbers the endgames of up to eight stones. Rotations and reflections share a number."""

from itertools import combinations
from math import comb

import numpy as np

from game.bots.engines.jit import Struct, count_bits, define_struct, jit, lowest_bit, new_struct
from game.bots.engines.wuhu.bitboards import POINTS
from game.rules.wuhu.turns import MIN_STONES

MAX_STONES = 8
_SIDE = range(MIN_STONES, MAX_STONES - MIN_STONES + 1)
_CHOOSE = np.array([[comb(n, k) for k in range(_SIDE.stop + 1)] for n in range(POINTS + 1)])
_GRID = np.arange(POINTS).reshape(5, 5)
_SYMMETRIES = np.array([np.rot90(grid, n).ravel() for grid in (_GRID, _GRID.T) for n in range(4)])

# Every set of each size, in the order of `_rank_set`, and its eight images.
_SETS = [
    sorted(sum(1 << p for p in points) for points in combinations(range(POINTS), size))
    for size in _SIDE
]
_ALL_SETS = np.concatenate(_SETS)
_IMAGES = (_ALL_SETS[:, None] >> np.arange(POINTS) & 1) @ (1 << _SYMMETRIES.T)
_LEAST = _IMAGES.min(axis=1)
_SHAPES = [np.unique(_LEAST[np.isin(_ALL_SETS, sets)]) for sets in _SETS]
_FIRST_SET = np.array([0] * _SIDE.start + [sum(map(len, _SETS[:n])) for n in range(len(_SIDE))])

_STARTS, SIZE = np.zeros((_SIDE.stop, _SIDE.stop), np.int64), 0
for _own, _other in sorted(((a, b) for a in _SIDE for b in _SIDE if a + b <= MAX_STONES), key=sum):
    _STARTS[_own, _other] = SIZE
    SIZE += len(_SHAPES[_other - _SIDE.start]) * comb(POINTS - _other, _own)

# It has no padding, which would cost numpy 0.2 ms on every call into compiled code.
_SET_INFO = define_struct(least=np.int32, shape=np.int16, symmetries=np.uint16)
ENDGAMES = define_struct(sets=(_SET_INFO, len(_ALL_SETS)), results=(np.int8, SIZE))
"""A result is the steps to the next capture: above 0 if the side to step wins, 0 if drawn."""


def make_empty_table() -> Struct:
    endgames = new_struct(ENDGAMES)
    endgames.sets["least"] = _LEAST
    by_size = zip(_SHAPES, np.split(_LEAST, _FIRST_SET[_SIDE.start + 1 :]), strict=True)
    endgames.sets["shape"] = np.concatenate([np.searchsorted(*pair) for pair in by_size])
    endgames.sets["symmetries"] = (_LEAST[:, None] == _IMAGES) @ (1 << np.arange(8))
    return endgames


@jit
def _rank_set(stones: int, taken: int) -> int:
    """Return the set's index among the sets of its size on the points not taken."""
    rank, count = 0, 1
    while stones:
        below = (stones & -stones) - 1
        rank += _CHOOSE[count_bits(below & ~taken), count]
        stones, count = stones & stones - 1, count + 1
    return rank


@jit
def get_set_info(endgames: Struct, stones: int) -> Struct:
    return endgames.sets[_FIRST_SET[count_bits(stones)] + _rank_set(stones, 0)]


@jit
def get_index(endgames: Struct, own: int, other: int) -> int:
    """Return the endgame's number, with `own` to step. The board is turned to minimise `other`."""
    info, size, other_size = get_set_info(endgames, other), count_bits(own), count_bits(other)
    symmetries, least = int(info.symmetries), 1 << POINTS
    while symmetries:
        image, rest = 0, own
        while rest:
            image |= 1 << _SYMMETRIES[lowest_bit(symmetries), lowest_bit(rest)]
            rest &= rest - 1
        least, symmetries = min(least, image), symmetries & symmetries - 1
    start = _STARTS[size, other_size] + info.shape * _CHOOSE[POINTS - other_size, size]
    return int(start + _rank_set(least, info.least))
