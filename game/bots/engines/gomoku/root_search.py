"""Sets up a position, and searches its moves by iterative deepening."""

from collections.abc import Sequence
from functools import cache

from game.bots.engines.gomoku import patterns
from game.bots.engines.gomoku.board import ATTACK, DEFENCE, clear_board, get_cell, update_stone
from game.bots.engines.gomoku.search import PLY, PROVEN, SEARCH, WON, alpha_beta
from game.bots.engines.jit import Struct, new_struct
from game.rules.boards import BLACK, WHITE, Colour, Point
from game.rules.gomoku.state import overlines_win

_MAX_ROOT_MOVES = 28


@cache
def get_search_state(rule: str) -> Struct:
    search = new_struct(SEARCH)
    search.board.values[:] = patterns.build_value_table()
    for colour in (BLACK, WHITE):
        search.board.shapes[colour] = patterns.build_shape_table(overlines_win(rule, colour))
        restricted = rule == "renju" and colour == BLACK
        search.board.threat_by_code[colour] = patterns.build_threat_table(restricted)
    return search


def set_position(search: Struct, stones: Sequence[Sequence[Point]], colour: Colour) -> None:
    """Set up the board, and forget earlier searches so that the result is repeatable."""
    board = search.board
    search.table.view("i8").fill(0)
    clear_board(board)
    for side, points in enumerate(stones):
        for point in points:
            update_stone(board, get_cell(point), side, 1)
    board.colour = colour


def order_moves(search: Struct, points: Sequence[Point]) -> list[Point]:
    board = search.board
    codes, threats = board.cells["code"], board.cells["threat"]
    values, own = board.values, board.colour

    def get_priority(point: Point) -> tuple[bool, bool, int]:
        at = get_cell(point)
        wins, saves = (threats[at, side] == patterns.WINNING for side in (own, 1 - own))
        return wins, saves, values[codes[at, own], ATTACK] + values[codes[at, 1 - own], DEFENCE]

    return sorted(points, key=get_priority, reverse=True)


def search_iteratively(search: Struct, points: list[Point], max_plies: int) -> int:
    """Put the best point first, and return its value. Stop early once the result is certain."""
    board, colour = search.board, int(search.board.colour)
    if board.cells[get_cell(points[0])]["threat"][colour] == patterns.WINNING:
        return WON
    candidates, value = points[:], 0
    for plies in range(1, max_plies + 1):
        best = -WON
        for index, point in enumerate(candidates[:]):
            if index >= _MAX_ROOT_MOVES and best > -PROVEN:
                break
            at, depth = get_cell(point), (plies - 1) * PLY
            update_stone(board, at, colour, 1)
            result = best + 1
            if index:
                reduced = depth - PLY * min((index + 2) // 5, 3)
                result = -alpha_beta(search, reduced, -best - 1, -best, 1, at)
            if result > best:
                result = -alpha_beta(search, depth, -WON, -best, 1, at)
            update_stone(board, at, colour, -1)
            if search.nodes > search.max_nodes:
                return value
            if result < -PROVEN:
                candidates.remove(point)
            if result > best:
                best = result
                # A lost position keeps the move that looked best before the loss was seen.
                if result > -PROVEN or plies == 1:
                    value = result
                    for ranking in (points, candidates):
                        if point in ranking:
                            ranking.insert(0, ranking.pop(ranking.index(point)))
            if result > PROVEN:
                return result
        if not candidates:
            return best
        if len(candidates) == 1 and plies > 3:
            break
    return value
