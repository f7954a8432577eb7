"""Sets up a position, and searches its moves by iterative deepening."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from game.bots.engines.gomoku.board import (
    POINT_CELLS,
    clear_board,
    get_cell,
    set_rule,
    update_stone,
)
from game.bots.engines.gomoku.moves import CELL_BITS
from game.bots.engines.gomoku.network import SCALE, evaluate, load_network
from game.bots.engines.gomoku.patterns import FOUR, UNSTOPPABLE, WINNING
from game.bots.engines.gomoku.search import PLY, PROVEN, SEARCH, WON, alpha_beta, score_moves
from game.bots.engines.gomoku.weights import read_weights
from game.bots.engines.jit import Struct
from game.rules.boards import Colour, Point

_MAX_ROOT_MOVES = 24
_URGENT = 1000 * SCALE
_CACHE_LINE = 64


@cache
def get_search_state(rule: str) -> Struct:
    """Return the one search for a rule. It starts a cache line, as the network's rows should."""
    memory = np.zeros(SEARCH.itemsize + _CACHE_LINE, np.uint8)
    aligned = memory[-memory.ctypes.data % _CACHE_LINE :][: SEARCH.itemsize]
    search = aligned.view(SEARCH).view(np.recarray)[0]
    set_rule(search.board, rule)
    load_network(search.network, rule, read_weights())
    return search


def set_position(search: Struct, stones: Sequence[Sequence[Point]], colour: Colour) -> None:
    """Set up the board, and forget earlier searches so that the result is repeatable."""
    board = search.board
    search.salt += 1  # No stored key matches any more, which is quicker than clearing the table.
    clear_board(board)
    for side, points in enumerate(stones):
        for point in points:
            update_stone(board, get_cell(point), side, 1)
    board.colour = colour


def _score_points(search: Struct, points: Sequence[Point]) -> dict[Point, int]:
    """Return the network's scores, with a bonus for the points that a threat makes urgent."""
    board, cells = search.board, POINT_CELLS[list(points)]
    moves = search.moves[0, : len(points)]
    moves[:] = cells
    evaluate(search.network, board)
    score_moves(search, 0, len(points))
    own, other = board.cells["threat"][cells][:, [board.colour, 1 - board.colour]].T
    meets_three = (other == UNSTOPPABLE).any() & (np.maximum(own, other) >= FOUR)
    urgency = np.select([own == WINNING, other == WINNING, meets_three], [3, 2, 1])
    return dict(zip(points, ((moves >> CELL_BITS) + _URGENT * urgency).tolist(), strict=True))


def order_moves(search: Struct, points: Sequence[Point]) -> list[Point]:
    """Sort the points without a search, best first."""
    scores = _score_points(search, points)
    return sorted(points, key=lambda point: -scores[point])


def search_iteratively(
    search: Struct, points: list[Point], max_plies: int, stop_if_forced: bool = True
) -> int:
    """Put the best point first, and return its value. Stop early once the result is certain."""
    board, colour = search.board, int(search.board.colour)
    if board.cells[get_cell(points[0])]["threat"][colour] == WINNING:
        return WON
    scores, candidates, value = _score_points(search, points), points[:], 0
    for plies in range(1, max_plies + 1):
        search.may_stop = plies > 1
        best, depth, top = -WON, (plies - 1) * PLY, max(scores[point] for point in candidates)
        for index, point in enumerate(candidates[:]):
            if index >= _MAX_ROOT_MOVES and best > -PROVEN:
                break
            at, result = get_cell(point), best + 1
            update_stone(board, at, colour, 1)
            if best > -PROVEN:
                reduced = depth - min(5 * (top - scores[point]) // SCALE, 4 * PLY)
                result = -alpha_beta(search, reduced, -best - 1, -best, 1, at)
            if result > best:
                result = -alpha_beta(search, depth, -WON, -best, 1, at)
            update_stone(board, at, colour, -1)
            if plies > 1 and search["nodes"] > search["max_nodes"]:
                _move_to_front(points, candidates[0])  # The best so far may have just been refuted.
                return value
            if result < -PROVEN:
                candidates.remove(point)
            if result > best:
                best = result
                # A lost position keeps the move that looked best before the loss was seen.
                if result > -PROVEN or plies == 1:
                    value = result
                    _move_to_front(points, point)
                    _move_to_front(candidates, point)
            if result > PROVEN:
                return result
        if not candidates:
            return best
        if stop_if_forced and len(candidates) == 1 and plies > 3:
            break
    return value


def _move_to_front(points: list[Point], point: Point) -> None:
    points.sort(key=lambda other: other != point)
