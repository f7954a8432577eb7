"""Finds a win by successive fours, each of which leaves the other side only one move."""

from game.bots.engines.gomoku.board import (
    BOARD,
    EMPTY,
    POINT_CELLS,
    STRIDES,
    find_threat,
    update_stone,
)
from game.bots.engines.gomoku.patterns import (
    CLOSED_THREE,
    FORBIDDEN,
    FOUR,
    FOUR_THREE,
    UNSTOPPABLE,
    WINNING,
)
from game.bots.engines.jit import Struct, jit, jit_cached

MAX_FOURS = 12
_POINTS = len(POINT_CELLS)


@jit
def _can_follow_up(cell: Struct, colour: int) -> bool:
    """Return whether a four here also makes a three in another line, so that another can follow."""
    lines = 0
    for direction in range(4):
        lines += cell.code[colour] >> 4 * direction & 15 >= CLOSED_THREE
    return lines > 1


@jit_cached(BOARD, int, int)
def find_win_by_fours(board: Struct, last: int, fours: int) -> int:
    """Return the length of a win by successive fours, or 0. Each is in line with the `last` one."""
    own, other = board.colour, 1 - board.colour
    if board.threats[other, WINNING] > 1:
        return 0
    forced = find_threat(board, other, WINNING, 0) if board.threats[other, WINNING] else 0
    if board.threats[own, UNSTOPPABLE] and not forced:
        return 3
    if fours == 0 or board.threats[own, FOUR] + board.threats[own, FOUR_THREE] == 0:
        return 0
    for index in range(1 if forced else 36 if last else _POINTS):
        if forced or not last:
            at = forced if forced else int(POINT_CELLS[index])
        else:
            at = last + (index % 9 - 4) * STRIDES[index // 9]
        cell = board.cells[at]
        makes_four = cell.stone == EMPTY and cell.threat[own] >= FOUR
        if not makes_four or not (forced or _can_follow_up(cell, own)):
            continue
        board.fours_tried += 1
        update_stone(board, at, own, 1)
        block, length = find_threat(board, own, WINNING, at), 1
        if board.threats[own, WINNING] == 1 and board.cells[block].threat[other] != FORBIDDEN:
            length = 0
            if board.cells[block].threat[other] != WINNING:
                update_stone(board, block, other, 1)
                length = find_win_by_fours(board, at, fours - 1)
                update_stone(board, block, other, -1)
        update_stone(board, at, own, -1)
        if length:
            return length + 2
    return 0
