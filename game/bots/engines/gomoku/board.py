"""A board that keeps every empty point's patterns, and a count of threats, up to date."""

import numpy as np

from game.bots.engines.gomoku import patterns
from game.bots.engines.gomoku.patterns import BLOCKED, LINES, OWN, REACH, THREATS
from game.bots.engines.jit import Struct, define_struct, jit, jit_cached
from game.rules.boards import Point
from game.rules.gomoku.lines import GRID

WIDTH = GRID.size + REACH
"""A row is followed by a margin, so that no line needs a check for the edge."""
FIRST = REACH * (WIDTH + 1)
CELLS = 2 * FIRST + WIDTH * GRID.size
STRIDES = (1, WIDTH, WIDTH + 1, WIDTH - 1)
EMPTY, EDGE = 2, 3
_DIGITS = tuple(3**index for index in range(2 * REACH))
_KEYS = np.random.default_rng(0).integers(1, 1 << 62, (CELLS, 2))

CELL = define_struct(
    lines=(np.uint16, (2, 4)), code=(np.uint16, 2), threat=(np.uint8, 2), stone=np.uint8
)
BOARD = define_struct(
    cells=(CELL, CELLS),
    colour=np.int64,
    key=np.int64,
    stones=np.int64,
    threats=(np.int64, (2, THREATS)),
    fours_tried=np.int64,
    # By the rule, for each colour:
    shapes=(np.uint8, (2, LINES)),
    threat_by_code=(np.uint8, (2, 1 << 16)),
)


def get_cell(point: Point) -> int:
    return FIRST + point // GRID.size * WIDTH + point % GRID.size


POINT_CELLS = np.array([get_cell(point) for point in GRID.points], np.uint16)


def set_rule(board: Struct, rule: str) -> None:
    for colour, variant in enumerate(patterns.VARIANTS_BY_RULE[rule]):
        board.shapes[colour] = patterns.build_shape_table(variant)
        board.threat_by_code[colour] = patterns.build_threat_table(variant)


@jit
def _update_shape(board: Struct, cell: Struct, colour: int, direction: int) -> None:
    shape = board.shapes[colour, cell.lines[colour, direction]]
    code = np.uint16(cell.code[colour] & ~(15 << 4 * direction) | shape << 4 * direction)
    if code != cell.code[colour]:
        board.threats[colour, cell.threat[colour]] -= 1
        cell.code[colour], cell.threat[colour] = code, board.threat_by_code[colour, code]
        board.threats[colour, cell.threat[colour]] += 1


@jit_cached(BOARD, int, int, int)
def update_stone(board: Struct, at: int, colour: int, sign: int) -> int:
    """Place a stone if `sign` is 1, or take the latest one back if it is -1."""
    board.cells[at].stone = colour if sign > 0 else EMPTY
    board.colour = 1 - colour if sign > 0 else colour
    board.key ^= _KEYS[at, colour]
    board.stones += sign
    for side in range(2):
        board.threats[side, board.cells[at].threat[side]] -= sign
    for direction in range(4):
        for index in range(2 * REACH):
            step = index + 1 if index < REACH else REACH - 1 - index
            cell = board.cells[np.uint64(at - step * STRIDES[direction])]
            if cell.stone == EMPTY:
                cell.lines[colour, direction] += sign * OWN * _DIGITS[index]
                cell.lines[1 - colour, direction] += sign * BLOCKED * _DIGITS[index]
                _update_shape(board, cell, 0, direction)
                _update_shape(board, cell, 1, direction)
    return 0


@jit_cached(BOARD)
def clear_board(board: Struct) -> int:
    board.colour = board.key = board.stones = 0
    board.threats.fill(0)
    for at in range(CELLS):
        board.cells[at].stone = EDGE
    for at in POINT_CELLS:
        board.cells[at].stone = EMPTY
    for at in POINT_CELLS:
        cell = board.cells[at]
        for colour in range(2):
            cell.code[colour] = cell.threat[colour] = 0
            board.threats[colour, 0] += 1
            for direction in range(4):
                cell.lines[colour, direction] = 0
                for index in range(2 * REACH):
                    step = index + 1 if index < REACH else REACH - 1 - index
                    if board.cells[at + step * STRIDES[direction]].stone == EDGE:
                        cell.lines[colour, direction] += BLOCKED * _DIGITS[index]
                _update_shape(board, cell, colour, direction)
    return 0


@jit
def find_threat(board: Struct, colour: int, threat: int, near: int) -> int:
    """Return an empty cell with this threat, which must exist. Lines through `near` go first."""
    for direction in range(4 if near else 0):
        for step in range(-4, 5):
            cell = board.cells[near + step * STRIDES[direction]]
            if cell.stone == EMPTY and cell.threat[colour] == threat:
                return near + step * STRIDES[direction]
    for at in POINT_CELLS:
        if board.cells[at].stone == EMPTY and board.cells[at].threat[colour] == threat:
            return int(at)
    return 0
