"""Ranks Gomoku moves with the search, and plays the swap2 opening."""

import math
from dataclasses import replace
from random import Random

from game.bots.engines.board_search import limit_search
from game.bots.engines.gomoku import root_search
from game.bots.engines.gomoku.board import get_cell, update_stone
from game.bots.engines.gomoku.network import SCALE, evaluate
from game.bots.engines.gomoku.search import PROVEN
from game.bots.move_request import Evaluation, MoveRequest
from game.rules.boards import BLACK, COLOURS, WHITE, Colour, Point
from game.rules.gomoku.lines import GRID
from game.rules.gomoku.state import Choice
from game.rules.gomoku.view import View

NODES_PER_SECOND = 400_000
_PLIES_BY_LEVEL = {"normal": 1, "hard": 60}
_SECOND_BEST_CHANCE = 0.5
"""How often the normal level plays its second choice, provided that is not much worse."""
_CENTRE = GRID.points[len(GRID.points) // 2]
_OPENING_TRIES = 6
_EVEN = SCALE // 5
"""Within this value neither colour has better than a 55% chance."""
_Stones = list[list[Point]]


def rank_moves(request: MoveRequest) -> list[str]:
    view: View = request.view
    (stones, colour, points), rng = _read_view(view), request.make_rng()
    if view.stage == "opening":
        return list(GRID.names(_rank_opening(request, stones, colour, points, rng)))
    if not any(stones):
        return list(GRID.names(points))
    value = _search(request, stones, colour, points)
    if view.stage == "choosing":
        return _rank_choices(view, value)
    may_err = request.level == "normal" and not request.is_advice
    if may_err and abs(value) < PROVEN and rng.random() < _SECOND_BEST_CHANCE:
        others = points[1:]
        if others and _search(request, stones, colour, others) > value - SCALE:
            points = [others[0], points[0], *others[1:]]
    return list(GRID.names(points))


def evaluate_position(request: MoveRequest) -> Evaluation:
    """Search a position whose colours are settled, even if its move is forced."""
    stones, colour, points = _read_view(request.view)
    value = _search(request, stones, colour, points, stop_if_forced=False)
    log_odds = math.copysign(math.inf, value) if abs(value) > PROVEN else value / SCALE
    return Evaluation(list(GRID.names(points)), log_odds)


def _read_view(view: View) -> tuple[_Stones, Colour, list[Point]]:
    """Return the stones, the colour to move, and its legal points from the middle outwards."""
    stones = [[GRID.read(name) for name in names] for names in (view.black, view.white)]
    taken = {*stones[0], *stones[1], *map(GRID.read, view.forbidden)}
    return stones, COLOURS.index(view.colour), [point for point in _OUTWARDS if point not in taken]


def _search(
    request: MoveRequest,
    stones: _Stones,
    colour: Colour,
    points: list[Point],
    stop_if_forced: bool = True,
) -> int:
    """Sort `points` in place, best first, and return the best one's value."""
    search, plies = root_search.get_search_state(request.view.rule), _PLIES_BY_LEVEL[request.level]
    with limit_search(search, request.budget, NODES_PER_SECOND):
        root_search.set_position(search, stones, colour)
        points[:] = root_search.order_moves(search, points)
        return root_search.search_iteratively(search, points, plies, stop_if_forced)


def _rank_choices(view: View, value: int) -> list[str]:
    """Take the better colour. An even start may be one that its maker has studied, so change it."""
    worth = {Choice.TAKE_WHITE: value, Choice.TAKE_BLACK: -value, Choice.PLACE_TWO: _EVEN}
    return sorted(view.calls, key=lambda call: -worth[Choice(call)])


def _rank_opening(
    request: MoveRequest, stones: _Stones, colour: Colour, points: list[Point], rng: Random
) -> list[Point]:
    """Rank the opening stones. The opponent picks a colour next, so the last one evens the game."""
    if not any(stones):
        # Away from the middle, Black's first move is worth less.
        ring = [point for point in points if _get_distance(point, _CENTRE) in (3, 4, 5)]
        return rng.sample(ring, len(ring))
    nearby = sorted(
        points, key=lambda point: _get_distance(point, stones[BLACK][0]) + 3 * rng.random()
    )
    if colour != BLACK:
        return nearby
    search = root_search.get_search_state(request.view.rule)
    root_search.set_position(search, stones, BLACK)
    budget = replace(request.budget, seconds=request.budget.seconds / _OPENING_TRIES)
    shorter = replace(request, budget=budget)

    def guess_imbalance(point: Point) -> int:
        update_stone(search.board, get_cell(point), BLACK, 1)
        value = evaluate(search.network, search.board)
        update_stone(search.board, get_cell(point), BLACK, -1)
        return abs(value)

    def search_imbalance(point: Point) -> int:
        replies = [other for other in points if other != point]
        return abs(_search(shorter, [[*stones[BLACK], point], stones[WHITE]], WHITE, replies))

    return sorted(sorted(nearby, key=guess_imbalance)[:_OPENING_TRIES], key=search_imbalance)


def _get_distance(point: Point, other: Point) -> int:
    rows = point // GRID.size - other // GRID.size
    return max(abs(rows), abs(point % GRID.size - other % GRID.size))


_OUTWARDS = sorted(GRID.points, key=lambda point: _get_distance(point, _CENTRE))
