"""Ranks Gomoku moves with the search, and plays the swap2 opening."""

import math
from dataclasses import replace
from random import Random

from game.bots.engines.board_search import limit_search
from game.bots.engines.gomoku import root_search
from game.bots.engines.gomoku.search import PROVEN
from game.bots.move_request import Evaluation, MoveRequest
from game.rules.boards import BLACK, COLOURS, Colour, Point
from game.rules.gomoku.lines import GRID
from game.rules.gomoku.state import Choice
from game.rules.gomoku.view import View

NODES_PER_SECOND = 700_000
_PLIES_BY_LEVEL = {"normal": 3, "hard": 60}
_CENTRE = GRID.points[len(GRID.points) // 2]
_OPENING_TRIES = 12
_Stones = list[list[Point]]


def rank_moves(request: MoveRequest) -> list[str]:
    view: View = request.view
    stones = [[GRID.read(name) for name in names] for names in (view.black, view.white)]
    colour, rng = COLOURS.index(view.colour), request.make_rng()
    taken = {*stones[0], *stones[1], *map(GRID.read, view.forbidden)}
    points = rng.sample(free := [point for point in GRID.points if point not in taken], len(free))
    # Where the patterns are alike, as on an empty board, the middle comes first.
    points.sort(key=lambda point: _get_distance(point, _CENTRE))
    if view.stage == "opening":
        return list(GRID.names(_rank_opening(request, stones, colour, points, rng)))
    if not taken:
        return list(GRID.names(points))
    value = _search(request, stones, colour, points)
    if view.stage == "choosing":
        colours = [str(Choice.TAKE_WHITE), str(Choice.TAKE_BLACK)]
        return colours if value >= 0 else colours[::-1]
    return list(GRID.names(points))


def evaluate_position(request: MoveRequest) -> Evaluation:
    """Search a position whose colours are settled."""
    view: View = request.view
    stones = [[GRID.read(name) for name in names] for names in (view.black, view.white)]
    taken = {*stones[0], *stones[1], *map(GRID.read, view.forbidden)}
    points = sorted(set(GRID.points) - taken, key=lambda point: _get_distance(point, _CENTRE))
    value = _search(request, stones, COLOURS.index(view.colour), points)
    log_odds = math.copysign(math.inf, value) if abs(value) > PROVEN else value / 200
    return Evaluation(list(GRID.names(points)), log_odds)


def _search(request: MoveRequest, stones: _Stones, colour: Colour, points: list[Point]) -> int:
    """Sort `points` in place, best first, and return the best one's value."""
    search = root_search.get_search_state(request.view.rule)
    with limit_search(search, request.budget, NODES_PER_SECOND):
        root_search.set_position(search, stones, colour)
        points[:] = root_search.order_moves(search, points)
        return root_search.search_iteratively(search, points, _PLIES_BY_LEVEL[request.level])


def _rank_opening(
    request: MoveRequest, stones: _Stones, colour: Colour, points: list[Point], rng: Random
) -> list[Point]:
    """Rank the opening stones. The opponent picks a colour next, so the last one evens the game."""
    placed = [*stones[0], *stones[1]]
    if not placed:
        # Away from the middle, Black's first move is worth less.
        return [point for point in points if _get_distance(point, _CENTRE) in (3, 4, 5)][:40][::-1]
    nearby = sorted(points, key=lambda point: _get_distance(point, placed[0]) + 3 * rng.random())
    if colour != BLACK:
        return nearby
    budget = replace(request.budget, seconds=request.budget.seconds / _OPENING_TRIES)
    shorter = replace(request, budget=budget)

    def get_imbalance(point: Point) -> int:
        replies = [other for other in points if other != point]
        return abs(_search(shorter, [[*stones[0], point], stones[1]], 1 - BLACK, replies))

    return sorted(nearby[: 6 * _OPENING_TRIES : 6], key=get_imbalance)


def _get_distance(point: Point, other: Point) -> int:
    rows = point // GRID.size - other // GRID.size
    return max(abs(rows), abs(point % GRID.size - other % GRID.size))
