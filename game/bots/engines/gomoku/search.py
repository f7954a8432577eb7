"""Alpha-beta search that follows forcing moves furthest, and ends each line with a run of fours."""

import math

import numpy as np

from game.bots.engines.board_search import LOWER, TABLE_SLOT, UPPER
from game.bots.engines.gomoku.board import (
    BOARD,
    EMPTY,
    POINT_CELLS,
    STRIDES,
    evaluate,
    find_threat,
    update_stone,
)
from game.bots.engines.gomoku.moves import CELL_BITS, CELL_MASK, list_moves, select_next_move
from game.bots.engines.gomoku.patterns import (
    ANY_TWO,
    CLOSED_THREE,
    FORBIDDEN,
    FOUR,
    FOUR_THREE,
    THREE,
    UNSTOPPABLE,
    WINNING,
)
from game.bots.engines.jit import Struct, define_struct, jit, jit_cached

WON = 30_000
PROVEN = WON - 1000
PLY = 8
"""Depth is counted in eighths of a move."""
_MAX_PLY, _MAX_FOURS = 70, 12
_POINTS = len(POINT_CELLS)
_TABLE_SIZE = 1 << 19
_REDUCTION = np.array([round(PLY * 0.75 * math.log(1 + index)) for index in range(_POINTS)])

SEARCH = define_struct(
    board=BOARD,
    nodes=np.int64,
    max_nodes=np.int64,
    moves=(np.int32, (_MAX_PLY + 1, _POINTS)),
    table=(TABLE_SLOT, _TABLE_SIZE),
)


@jit
def _can_follow_up(cell: Struct, colour: int) -> bool:
    """Return whether a four here also makes a three in another line, so that another can follow."""
    lines = 0
    for direction in range(4):
        lines += cell.code[colour] >> 4 * direction & 15 >= CLOSED_THREE
    return lines > 1


@jit_cached(SEARCH, int, int)
def find_win_by_fours(search: Struct, last: int, fours: int) -> int:
    """Return the length of a win by successive fours, or 0. Each is in line with the `last` one."""
    board = search.board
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
        search.nodes += 1
        update_stone(board, at, own, 1)
        block, length = find_threat(board, own, WINNING, at), 1
        if board.threats[own, WINNING] == 1 and board.cells[block].threat[other] != FORBIDDEN:
            length = 0
            if board.cells[block].threat[other] != WINNING:
                update_stone(board, block, other, 1)
                length = find_win_by_fours(search, at, fours - 1)
                update_stone(board, block, other, -1)
        update_stone(board, at, own, -1)
        if length:
            return length + 2
    return 0


@jit
def _shift_proven(value: int, plies: int) -> int:
    """Convert a proven result between distance from the root and from its own position."""
    return value + plies if value > PROVEN else value - plies if value < -PROVEN else value


@jit_cached(SEARCH, int, int, int, int, int)
def alpha_beta(search: Struct, depth: int, alpha: int, beta: int, ply: int, last: int) -> int:
    """Return the value for the side to move. It is meaningless once `max_nodes` is passed."""
    board = search.board
    own, other = board.colour, 1 - board.colour
    search.nodes += 1
    if board.threats[own, WINNING]:
        return WON - ply - 1
    if board.stones == _POINTS or search.nodes > search.max_nodes:
        return 0
    if board.threats[other, WINNING]:
        at = find_threat(board, other, WINNING, last)
        if board.threats[other, WINNING] > 1 or board.cells[at].threat[own] == FORBIDDEN:
            return ply + 2 - WON
        update_stone(board, at, own, 1)
        value = -alpha_beta(search, depth, -beta, -alpha, ply + 1, at)
        update_stone(board, at, own, -1)
        return value
    if board.threats[own, UNSTOPPABLE]:
        return WON - ply - 3
    if alpha >= WON - ply - 5:
        return alpha

    stored, first, is_null_window = search.table[board.key & _TABLE_SIZE - 1], 0, beta - alpha == 1
    if stored.key == board.key:
        value, first = _shift_proven(stored.value, -ply), int(stored.move)
        is_bound = stored.bounds & (LOWER if value >= beta else UPPER)
        if is_bound and (abs(value) > PROVEN or (is_null_window and stored.depth >= depth)):  # noqa: SIM102
            if not alpha < value < beta:
                return value
    static, is_threatened = evaluate(board), board.threats[other, UNSTOPPABLE] > 0
    if is_null_window and not is_threatened and static - 60 - 9 * max(depth, 0) >= beta > -PROVEN:
        return static
    if stored.key != board.key:
        length = find_win_by_fours(search, 0, _MAX_FOURS)
        if length:
            return WON - ply - length
    if depth <= (-PLY if is_threatened else 0) or ply >= _MAX_PLY:
        return static
    if is_null_window and not is_threatened and static + 140 + 22 * depth <= alpha < PROVEN:
        return static

    moves = search.moves[ply]
    count = list_moves(board, moves, last)
    if count == 0:
        return ply + 4 - WON if is_threatened else static
    for index in range(count if first else 0):
        if moves[index] & CELL_MASK == first:
            moves[index] = 1 << 16 + CELL_BITS | first
    best, bounds, quiet_moves = -WON, UPPER, 3 + depth // 4 + 3 * (not is_null_window)
    for index in range(count):
        at = select_next_move(moves, index, count)
        threat = board.cells[at].threat[own]
        if index >= quiet_moves and not is_threatened:
            # Where all else loses, only a point that the attacker could use may yet hold.
            if best > -PROVEN or index > 40:
                break
            if threat < FOUR and not board.cells[at].code[other] & ANY_TWO:
                continue
        left = depth - (PLY // 2 if is_threatened and threat < FOUR else PLY)
        reduction = _REDUCTION[index] >> (is_threatened or threat >= THREE)
        if threat == FOUR and index > 0 and best > -PROVEN:
            if depth <= 0:
                continue
            reduction += PLY
        update_stone(board, at, own, 1)
        value = alpha + 1
        if index > 0:
            value = -alpha_beta(search, left - reduction, -alpha - 1, -alpha, ply + 1, at)
        if value > alpha and (index == 0 or left > -PLY):
            value = -alpha_beta(search, left, -beta, -alpha, ply + 1, at)
        update_stone(board, at, own, -1)
        if search.nodes > search.max_nodes:
            return 0
        best = max(best, value)
        if value > alpha:
            alpha, first, bounds = value, at, LOWER if value >= beta else LOWER | UPPER
            if value >= beta:
                break
    stored.key, stored.value, stored.depth = board.key, _shift_proven(best, ply), depth
    stored.move, stored.bounds = first, bounds
    return best
