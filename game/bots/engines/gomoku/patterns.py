"""What a stone on an empty point would make: a shape in each line, and a threat from all four.

A line is the five points on either side, as digits in base three: empty, own, or blocked.
A code is a point's four shapes, four bits each.
"""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from game.bots.engines.jit import Struct, define_struct, jit, jit_cached, new_struct

REACH = 5
LINES = 3 ** (2 * REACH)
OWN, BLOCKED = 1, 2
# The shapes, from the weakest.
DEAD, CLOSED_ONE, OPEN_ONE = range(3)
CLOSED_TWO, OPEN_TWO, WIDE_TWO, WIDEST_TWO = range(3, 7)
CLOSED_THREE, OPEN_THREE, WIDE_THREE = range(7, 10)
CLOSED_FOUR, OPEN_FOUR, TWO_FOURS, FIVE, OVERLINE = range(10, 15)
SHAPES = 15
ANY_TWO = 0xCCCC
"""The bits of a code that only an open two or better sets."""
QUIET, FORBIDDEN, THREE, FOUR, FOUR_THREE, UNSTOPPABLE, WINNING = range(7)
THREATS = 7

FREESTYLE, STANDARD, RENJU_BLACK, RENJU_WHITE = VARIANTS = range(4)
"""The rules that one colour can be under."""
VARIANTS_BY_RULE = {
    "freestyle": (FREESTYLE, FREESTYLE),
    "standard": (STANDARD, STANDARD),
    "renju": (RENJU_BLACK, RENJU_WHITE),
}

_TABLE = define_struct(shapes=(np.int8, LINES))
_SHAPES_OF_CODE = np.arange(1 << 16)[:, None] >> np.arange(0, 16, 4) & 15


@jit
def _get_row_length(line: int) -> int:
    """Return the length of the row through the middle. Each side's digits run outwards."""
    length = 1
    for side in range(2):
        digits = line // 3 ** (REACH * side)
        for _ in range(REACH):
            if digits % 3 != OWN:
                break
            length, digits = length + 1, digits // 3
    return length


@jit_cached(_TABLE, bool)
def _classify_lines(table: Struct, overlines_win: bool) -> int:
    """Classify each line by the best that one more stone makes of it. Fuller lines go first."""
    for line in range(LINES - 1, -1, -1):
        row, best, ways, threes = _get_row_length(line), DEAD, 0, 0
        for index in range(2 * REACH):
            if line // 3**index % 3 == 0 and index % REACH < 4:
                shape = table.shapes[line + 3**index] % OVERLINE
                if shape == TWO_FOURS:
                    shape = OPEN_FOUR if overlines_win else CLOSED_FOUR
                threes += OPEN_THREE <= shape <= WIDE_THREE
                ways = 1 if shape > best else ways + (shape == best)
                best = max(best, shape)
        if row >= 5:
            shape = FIVE if row == 5 or overlines_win else OVERLINE
        elif best == FIVE:
            shape = CLOSED_FOUR if ways == 1 else OPEN_FOUR if row == 4 else TWO_FOURS
        elif best == OPEN_FOUR:
            shape = OPEN_THREE if ways == 1 else WIDE_THREE
        elif best == CLOSED_FOUR:
            shape = CLOSED_THREE
        elif threes:
            shape = OPEN_TWO + min(max(threes - 2, 0), 2)
        elif best == CLOSED_THREE:
            shape = CLOSED_TWO
        else:
            shape = OPEN_ONE if best >= OPEN_TWO else CLOSED_ONE if best == CLOSED_TWO else DEAD
        table.shapes[line] = shape
    return 0


@cache
def build_shape_table(variant: int) -> NDArray[np.int8]:
    table = new_struct(_TABLE)
    _classify_lines(table, variant in (FREESTYLE, RENJU_WHITE))
    return np.array(table.shapes)


def build_threat_table(variant: int) -> NDArray[np.int64]:
    """Return each code's threat. Renju's false threes count as real; the rules check the move."""

    def count(*shapes: int) -> NDArray[np.int64]:
        return np.array(np.isin(_SHAPES_OF_CODE, shapes).sum(axis=1))

    fours = count(CLOSED_FOUR, OPEN_FOUR) + 2 * count(TWO_FOURS)
    threes = count(OPEN_THREE, WIDE_THREE)
    restricted = variant == RENJU_BLACK
    cases = {
        WINNING: count(FIVE) > 0,
        FORBIDDEN: restricted & ((fours > 1) | (threes > 1) | (count(OVERLINE) > 0)),
        UNSTOPPABLE: (fours > 1) | (count(OPEN_FOUR) > 0),
        FOUR_THREE: (fours > 0) & (threes > 0),
        FOUR: fours > 0,
        THREE: threes > 0,
    }
    return np.select(list(cases.values()), list(cases), QUIET)
