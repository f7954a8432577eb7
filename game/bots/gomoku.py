"""A Gomoku player that sees fives and fours at once, and otherwise weighs the rows of five."""

from random import Random

from game.rules.boards import BLACK, COLOURS, Point, Stones
from game.rules.gomoku import renju
from game.rules.gomoku.lines import GRID, LINES, find_winning_row
from game.rules.gomoku.state import Choice, overlines_win
from game.rules.gomoku.view import View

# By the stones that a row of five already holds, when it has none of the other colour.
_ATTACK = (1, 9, 80, 420, 0)
_DEFENCE = (0, 6, 55, 300, 0)
# Black, white, black, white, black: far enough apart to favour neither side much.
_FAIR_OPENING = ("h8", "h9", "l12", "e5", "d11", "k4", "g3")

_ROWS_OF_FIVE = [
    frozenset((point, *forth[:4]))
    for point in GRID.points
    for _, forth in LINES[point]
    if len(forth) >= 4
]


def rank_moves_as_beginner(view: View, rng: Random) -> list[str]:
    """Rank moves with much noise: it blocks a four or an open three, and misses slower threats."""
    return rank_moves(view, rng, noise=3)


def rank_moves(view: View, rng: Random, noise: float = 1.1) -> list[str]:
    stones = [frozenset(map(GRID.read, names)) for names in (view.black, view.white)]
    if view.stage == "choosing":
        black, white = (_score_potential(stones[side], stones[1 - side]) for side in (0, 1))
        # White is to move, which is worth about as much as Black's extra stone, twice over.
        colours = [str(Choice.TAKE_WHITE), str(Choice.TAKE_BLACK)]
        return colours[::-1] if black > 3 * white else colours
    if view.stage == "opening":
        return [name for name in _FAIR_OPENING if name not in view.black + view.white]
    colour = COLOURS.index(view.colour)
    own, other = stones[colour], stones[1 - colour]
    weights = dict.fromkeys(set(GRID.points) - own - other, 0.0)
    for row in _ROWS_OF_FIVE:
        mine, theirs = len(row & own), len(row & other)
        weight = 0 if mine and theirs else _DEFENCE[theirs % 5] if theirs else _ATTACK[mine % 5]
        for point in row - own - other:
            weights[point] += weight

    def get_priority(point: Point) -> tuple[int, float]:
        attack = _get_threat_level(view.rule, stones, colour, point)
        defence = _get_threat_level(view.rule, stones, 1 - colour, point)
        off_centre = abs(point % GRID.size - 7) + abs(point // GRID.size - 7)
        weight = weights[point] * rng.uniform(1, noise)
        return max(2 * attack, 2 * defence - 1), weight - 2 * off_centre

    allowed = [point for point in weights if GRID.name(point) not in view.forbidden]
    return list(GRID.names(sorted(allowed, key=get_priority, reverse=True)))


def _get_threat_level(rule: str, stones: list[Stones], colour: int, point: Point) -> int:
    """Return 2 if a stone here wins, 1 if it leaves two ways to win, else 0."""
    own, other, overlines = stones[colour], stones[1 - colour], overlines_win(rule, colour)
    near = [line[0][:4] + line[1][:4] for line in LINES[point]]
    near = [points for points in near if len(own.intersection(points)) >= 3]
    if not near or (rule == "renju" and colour == BLACK and renju.find_foul(own, other, point)):
        return 0
    if find_winning_row(own, point, overlines):
        return 2
    empty = {end for points in near for end in points} - own - other
    return int(sum(point in find_winning_row(own | {point}, end, overlines) for end in empty) >= 2)


def _score_potential(own: Stones, other: Stones) -> int:
    return sum(_ATTACK[len(row & own)] for row in _ROWS_OF_FIVE if row & own and not row & other)
