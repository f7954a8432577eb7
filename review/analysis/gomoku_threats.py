"""Proves Gomoku's threats for the colour to move, with the rules alone and no engine."""

from collections.abc import Iterator
from dataclasses import replace

from game.rules.boards import Point
from game.rules.gomoku.gameplay import play
from game.rules.gomoku.lines import GRID, LINES, find_winning_row
from game.rules.gomoku.state import Place, State, overlines_win
from game.rules.refusal import IllegalMove

_MAX_FOURS_TRIED = 200
_ROWS_OF_FIVE = [
    frozenset((point, *forth[:4]))
    for point in GRID.points
    for _, forth in LINES[point]
    if len(forth) >= 4
]
_ROWS_BY_POINT = [[row for row in _ROWS_OF_FIVE if point in row] for point in GRID.points]


def place(state: State, point: Point) -> State | None:
    """Return the state after the next stone, or None if the point is forbidden."""
    try:
        return play(state, Place(point))
    except IllegalMove:
        return None


def list_fives(state: State) -> list[Point]:
    """Return the points that win at once."""
    own, overlines = state.stones[state.colour], overlines_win(state.rule, state.colour)
    return [p for p in _list_gaps(state, 4) if find_winning_row(own | {p}, p, overlines)]


def has_open_three(state: State) -> bool:
    """Return whether the next stone can make an open four, and need not block a four instead."""
    return not list_fives(_skip_turn(state)) and any(_generate_open_fours(state))


def can_make_double_three(state: State) -> bool:
    """Return whether one stone can make two open threes, and need not answer a threat instead."""
    if list_fives(_skip_turn(state)) or has_open_three(_skip_turn(state)):
        return False
    afters = filter(None, (place(state, point) for point in _list_gaps(state, 2)))
    return any(len(set(_generate_open_fours(_skip_turn(after)))) > 1 for after in afters)


def can_win_by_fours(state: State) -> bool:
    return _search_fours(state, _list_gaps(state, 3), iter(range(_MAX_FOURS_TRIED)))


def starts_fours(state: State, point: Point) -> bool:
    """Return whether a stone here starts a run of fours that wins whatever the opponent does."""
    return _search_fours(state, [point], iter(range(_MAX_FOURS_TRIED)))


def _search_fours(state: State, points: list[Point], tries: Iterator[int]) -> bool:
    for point, _ in zip(points, tries, strict=False):
        after = place(state, point)
        if after is None or list_fives(after) or not (fives := list_fives(_skip_turn(after))):
            continue
        blocked = place(after, fives[0])
        if len(fives) > 1 or blocked is None:
            return True
        if _search_fours(blocked, _list_gaps(blocked, 3), tries):
            return True
    return False


def _generate_open_fours(state: State) -> Iterator[int]:
    """Yield, for each stone that makes an open four, the step between that row's points."""
    for point in _list_gaps(state, 3):
        after = place(state, point)
        ends = list_fives(_skip_turn(after)) if after else []
        for step in (1, GRID.size - 1, GRID.size, GRID.size + 1):
            rows = (range(end, end + 5 * step, step) for end in ends if end + 5 * step in ends)
            if any(point in row for row in rows):
                yield step


def _list_gaps(state: State, stones: int) -> list[Point]:
    """Return the empty points of each unblocked row of five that holds this many own stones."""
    own, other = state.stones[state.colour], state.stones[1 - state.colour]
    rows = {row for point in own for row in _ROWS_BY_POINT[point]}
    fitting = (row for row in rows if row.isdisjoint(other) and len(row & own) == stones)
    return sorted({point for row in fitting for point in row - own})


def _skip_turn(state: State) -> State:
    return replace(state, colour=1 - state.colour, turn=1 - state.turn)
