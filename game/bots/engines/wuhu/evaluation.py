"""Static evaluation of a position, and move ordering."""

import json
from pathlib import Path

import numpy as np

from game.bots.engines.jit import Struct, count_bits, jit
from game.bots.engines.wuhu.bitboards import ALL, MASKS, count_captures, get_adjacent
from game.bots.engines.wuhu.position import PLACING, count_earned, count_stones
from game.rules.boards import BLACK

WEIGHTS_PATH = Path(__file__).with_name("weights.json")
_MATERIAL, _LATE_MATERIAL, _TEMPO, _MOBILITY, _PATTERN = range(5)
_SIZES, _STATUSES = 3, 10
WEIGHTS_SHAPE = (2, 2, _PATTERN + _SIZES * _STATUSES)
"""The axes are: placing or later; the side on turn or the other; and the term."""


def load_weights() -> Struct:
    return np.reshape(json.loads(WEIGHTS_PATH.read_text()), WEIGHTS_SHAPE)


@jit
def evaluate(position: Struct, weights: Struct) -> int:
    """Return the position's value for the side on turn. 100 means odds of e to one."""
    own, other, later = position.turn, 1 - position.turn, int(position.stage != PLACING)
    ours, theirs = count_stones(position, own), count_stones(position, other) - position.owed
    total = weights[later, 0, _TEMPO] + weights[later, 0, _MATERIAL] * (ours - theirs)
    total += weights[later, 0, _LATE_MATERIAL] * (ours - theirs) * (ours + theirs < 16)
    total += weights[later, 1, _TEMPO] * (own == BLACK)
    total += _evaluate_patterns(position, own, weights[later, 0])
    return int(total + _evaluate_patterns(position, other, weights[later, 1]))


@jit
def _evaluate_patterns(position: Struct, colour: int, weights: Struct) -> int:
    own, other = position.stones[colour], position.stones[1 - colour]
    empty = ALL & ~(own | other | position.marked)
    total = weights[_MOBILITY] * count_bits(get_adjacent(own) & empty)
    for mask in MASKS:
        missing = mask & ~own
        count = count_bits(missing)
        if count > 3 or (count > 1 and missing & other):
            continue
        if missing & other:
            status = 8
        elif position.stage == PLACING:
            # A marked point is empty again once the stones move.
            status = 2 * count + (missing & position.marked != 0)
        elif count == 0:
            status = int(get_adjacent(mask) & empty != 0)
        else:
            status = 2 * count + (get_adjacent(missing) & own & ~mask != 0)
        if status == 3 and position.stage != PLACING and not get_adjacent(missing) & other:
            status = 9  # No enemy can step in first.
        total += weights[_PATTERN + (count_bits(mask) - 3) * _STATUSES + status]
    return int(total)


@jit
def get_urgency(position: Struct, move: int) -> int:
    """Return a number above 0 for a move that captures, or that prevents a capture."""
    other, point = position.stones[1 - position.turn], move & 31
    if not position.owed:
        return 4 * count_earned(position, move) + (count_captures(other | 1 << point, point) > 0)
    total, own = 0, position.stones[position.turn]
    for mask in MASKS:
        if mask >> point & 1 and not mask & own:
            total += (3, 4, 1, 0, 0, 0)[count_bits(mask & ~other)]
    return total
