"""From a view to points in order of merit, and the swap2 opening."""

from dataclasses import replace
from random import Random

from game.bots.engines.budget import limited
from game.bots.engines.gomoku import root
from game.bots.request import MoveRequest, SearchBudget
from game.rules.boards import BLACK, COLOURS, Colour, Point
from game.rules.gomoku.lines import GRID
from game.rules.gomoku.state import Choice
from game.rules.gomoku.view import View

NODES_A_SECOND = 700_000
_PLIES = {"normal": 3, "hard": 60}
_CENTRE = GRID.points[len(GRID.points) // 2]
_OPENINGS_TRIED = 12


def rank_moves(question: MoveRequest) -> list[str]:
    view: View = question.view
    stones = [[GRID.read(name) for name in names] for names in (view.black, view.white)]
    colour, dice = COLOURS.index(view.colour), question.dice()
    taken = {*stones[0], *stones[1], *map(GRID.read, view.forbidden)}
    points = dice.sample(free := [point for point in GRID.points if point not in taken], len(free))
    # Where the patterns are alike, as on an empty board, the middle comes first.
    points.sort(key=lambda point: _distance(point, _CENTRE))
    if view.stage == "opening":
        return list(GRID.names(_open(question, stones, colour, points, dice)))
    if not taken:
        return list(GRID.names(points))
    value = _search(question, question.budget, stones, colour, points)
    if view.stage == "choosing":
        colours = [str(Choice.TAKE_WHITE), str(Choice.TAKE_BLACK)]
        return colours if value >= 0 else colours[::-1]
    return list(GRID.names(points))


def _search(
    question: MoveRequest,
    budget: SearchBudget,
    stones: list[list[Point]],
    colour: Colour,
    points: list[Point],
) -> int:
    search = root.searcher(question.view.rule)
    with limited(search, budget, NODES_A_SECOND):
        root.set_up(search, stones, colour)
        points[:] = root.by_promise(search, points)
        return root.deepen(search, points, _PLIES[question.level])


def _open(
    question: MoveRequest,
    stones: list[list[Point]],
    colour: Colour,
    points: list[Point],
    dice: Random,
) -> list[Point]:
    """The opponent picks a colour next, so the last stone is the one that evens the game."""
    placed = [*stones[0], *stones[1]]
    if not placed:
        # Away from the middle, Black's first move is worth less.
        return [point for point in points if _distance(point, _CENTRE) in (3, 4, 5)][:40][::-1]
    nearby = sorted(points, key=lambda point: _distance(point, placed[0]) + 3 * dice.random())
    if colour != BLACK:
        return nearby
    budget = replace(question.budget, seconds=question.budget.seconds / _OPENINGS_TRIED)

    def imbalance(point: Point) -> int:
        replies = [other for other in points if other != point]
        return abs(_search(question, budget, [[*stones[0], point], stones[1]], 1 - BLACK, replies))

    return sorted(nearby[: 6 * _OPENINGS_TRIED : 6], key=imbalance)


def _distance(point: Point, other: Point) -> int:
    return max(
        abs(a - b) for a, b in zip(divmod(point, GRID.size), divmod(other, GRID.size), strict=True)
    )
