"""Alpha-beta search that follows likely moves furthest, and ends each line with a run of fours."""

import math

import numpy as np

from game.bots.engines.board_search import LOWER, TABLE_SLOT, UPPER
from game.bots.engines.gomoku.board import BOARD, POINT_CELLS, find_threat, update_stone
from game.bots.engines.gomoku.fours import MAX_FOURS, find_win_by_fours
from game.bots.engines.gomoku.moves import CELL_BITS, CELL_MASK, list_moves, select_next_move
from game.bots.engines.gomoku.network import (
    NETWORK,
    SCALE,
    evaluate,
    prepare_move_scores,
    score_move,
)
from game.bots.engines.gomoku.patterns import ANY_TWO, FORBIDDEN, THREE, UNSTOPPABLE, WINNING
from game.bots.engines.jit import Struct, define_struct, jit, jit_cached

WON = 30_000
PROVEN = WON - 1000
PLY = 8
"""Depth is counted in eighths of a move."""
_MAX_PLY = 90
_POINTS = len(POINT_CELLS)
_TABLE_SIZE = 1 << 19
_CHANCES = np.array([math.exp(-gap * 16 / SCALE) for gap in range(128)], np.float32)
"""A move's chance next to the likeliest one's, for each 16 by which its score is lower."""

SEARCH = define_struct(
    network=NETWORK,
    board=BOARD,
    nodes=np.int64,
    max_nodes=np.int64,
    may_stop=np.bool_,
    salt=np.int64,
    moves=(np.int32, (_MAX_PLY + 1, _POINTS)),
    table=(TABLE_SLOT, _TABLE_SIZE),
)


@jit
def _shift_proven(value: int, plies: int) -> int:
    """Convert a proven result between distance from the root and from its own position."""
    return value + plies if value > PROVEN else value - plies if value < -PROVEN else value


@jit
def _get_cost(move: int) -> int:
    """Return the depth that a scored move uses up: a ply if its chance is 40%, two at 12%."""
    return 2 - 13 * (move >> CELL_BITS) // (2 * SCALE)


@jit_cached(SEARCH, int, int)
def score_moves(search: Struct, ply: int, count: int) -> int:
    """Give each listed move its log probability as its priority. Evaluate the position first."""
    moves, top, total = search.moves[ply], -1 << 30, np.float32(0)
    prepare_move_scores(search.network)
    for index in range(count):
        score = score_move(search.network, moves[index], search.board.colour)
        moves[index] |= score << CELL_BITS
        top = max(top, score)
    for index in range(count):
        total += _CHANCES[min(top - (moves[index] >> CELL_BITS) >> 4, len(_CHANCES) - 1)]
    offset = top + int(SCALE * math.log(total))
    for index in range(count):
        moves[index] -= offset << CELL_BITS
    return 0


@jit_cached(SEARCH, int, int, int, int, int)
def alpha_beta(search: Struct, depth: int, alpha: int, beta: int, ply: int, last: int) -> int:
    """Return the value for the side to move. It is meaningless once the search is out of nodes."""
    board = search.board
    own, other = board.colour, 1 - board.colour
    search.nodes += 1
    if board.threats[own, WINNING]:
        return WON - ply - 1
    if board.stones == _POINTS or (search.nodes > search.max_nodes and search.may_stop):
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

    stored, key = search.table[board.key & _TABLE_SIZE - 1], board.key ^ search.salt
    first, is_null_window = 0, beta - alpha == 1
    if stored.key == key:
        value, first = _shift_proven(stored.value, -ply), int(stored.move)
        is_bound = stored.bounds & (LOWER if value >= beta else UPPER)
        if is_bound and (abs(value) > PROVEN or (is_null_window and stored.depth >= depth)):  # noqa: SIM102
            if not alpha < value < beta:
                return value
    static, is_threatened = evaluate(search.network, board), board.threats[other, UNSTOPPABLE] > 0
    margin = 30 + 7 * max(depth, 0) + 40 * is_threatened
    if is_null_window and static - margin >= beta > -PROVEN:
        return static
    if stored.key != key:
        board.fours_tried = 0
        length = find_win_by_fours(board, 0, MAX_FOURS)
        search.nodes += board.fours_tried // 2
        if length:
            return WON - ply - length
    if depth <= (-PLY // 2 if is_threatened else 0) or ply >= _MAX_PLY:
        return static
    if is_null_window and static + 140 + 18 * max(depth, 0) <= alpha < PROVEN:
        return static

    moves = search.moves[ply]
    count = list_moves(board, moves, last)
    if count == 0:
        return ply + 4 - WON if is_threatened else static
    score_moves(search, ply, count)
    for index in range(count if first else 0):
        if moves[index] & CELL_MASK == first:
            moves[0], moves[index] = moves[index], moves[0]
            break
    best, bounds, has_first = -WON, UPPER, moves[0] & CELL_MASK == first
    for index in range(count):
        at = select_next_move(moves, index, 1 if has_first and index == 0 else count)
        cost = _get_cost(moves[index])
        if index > has_first and cost > max(depth, 0) + (11 if is_null_window else 2 * PLY):
            # Where all else loses, only a threat, or a point that the attacker could use, may hold.
            if best > -PROVEN:
                break
            cell = board.cells[at]
            if not is_threatened and cell.threat[own] < THREE and not cell.code[other] & ANY_TWO:
                continue
        left = depth - min(cost, PLY)
        update_stone(board, at, own, 1)
        value = alpha + 1
        if index > 0:
            value = -alpha_beta(search, depth - cost, -alpha - 1, -alpha, ply + 1, at)
        if value > alpha and (index == 0 or left > depth - cost or value < beta):
            value = -alpha_beta(search, left, -beta, -alpha, ply + 1, at)
        update_stone(board, at, own, -1)
        if search.nodes > search.max_nodes and search.may_stop:
            return 0
        best = max(best, value)
        if value > alpha:
            alpha, first, bounds = value, at, LOWER if value >= beta else LOWER | UPPER
            if value >= beta:
                break
    stored.key, stored.value, stored.depth = key, _shift_proven(best, ply), depth
    stored.move, stored.bounds = first, bounds
    return best
