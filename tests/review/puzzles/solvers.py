"""Simple solvers that share no code with the puzzles' generator, only the rules."""

from functools import cache

from game.rules.gomoku.lines import GRID
from game.rules.wuhu.patterns import NEIGHBOURS, PATTERNS


def pack(points):
    return sum(1 << point for point in points)


def unpack(bits):
    return [1 << point for point in range(bits.bit_length()) if bits >> point & 1]


def make_card_solver(rules, side):
    """Return a function that tells whether the seats of `side` can force a win."""
    known = {}

    def wins(state):
        if scores := rules.scores(state):
            return scores[side[0]] > 0
        key = state.hands, state.turn, state.lead
        if key not in known:
            moves = sorted(rules.legal_moves(state), key=lambda move: str(move) == "pass")
            results = (wins(rules.play(state, move)) for move in moves)
            known[key] = any(results) if state.turn in side else all(results)
        return known[key]

    return wins


# In the board games, `own` is the side to move.

_ROWS = [
    pack(row)
    for point in GRID.points
    for right, up in ((1, 0), (0, 1), (1, 1), (1, -1))
    if None not in (row := [GRID.offset(point, right * n, up * n) for n in range(5)])
]


@cache
def _list_rows_of_three(stones):
    return [row for row in _ROWS if (row & stones).bit_count() >= 3]


def _find_gaps(own, other, count):
    """Return the empty points of the unblocked rows of five that hold `count` stones."""
    rows = (row for row in _list_rows_of_three(own) if not row & other)
    return {gap for row in rows if (row & own).bit_count() == count for gap in unpack(row & ~own)}


def wins_by_fours(own, other):
    """Look for short wins first, as the orders of many fours are countless."""
    return any(_wins_within(own, other, fours) for fours in (1, 2, 3, 5, 100))


@cache
def _wins_within(own, other, fours):
    if _find_gaps(own, other, 4):
        return True
    points = _find_gaps(own, other, 3) if fours else []
    return any(loses_to_fours(other, own | point, fours - 1) for point in points)


def loses_to_fours(own, other, fours=100):
    """Return whether the side to move faces a four, and more fours after each block."""
    blocks = _find_gaps(other, own, 4)
    if _find_gaps(own, other, 4) or not blocks:
        return False
    return len(blocks) > 1 or _wins_within(other, own | blocks.pop(), fours)


@cache
def wins_the_race(own, other):
    """Return whether the side to move wins by fours, after blocking any four, whatever follows."""
    if wins_by_fours(own, other):
        return True
    blocks = _find_gaps(other, own, 4)
    if len(blocks) != 1:
        return False
    own |= blocks.pop()
    replies = (1 << point for point in GRID.points if not (own | other) >> point & 1)
    return all(wins_the_race(own, other | reply) for reply in replies)


_PATTERNS = [[pack(p.points) for p in PATTERNS if point in p.points] for point in range(25)]


@cache
def _list_turns(own, other):
    """List the stones of both sides after each Wuhu Qi step, with each capture that it allows."""
    turns = []
    for source in unpack(own):
        for point in NEIGHBOURS[source.bit_length() - 1]:
            if not (own | other) >> point & 1:
                after = own - source + (1 << point)
                captures = any(after & pattern == pattern for pattern in _PATTERNS[point])
                turns += [(after, other - taken) for taken in (unpack(other) if captures else [0])]
    return sorted(turns, key=lambda turn: turn[1].bit_count())


@cache
def wins_in_steps(own, other, steps):
    if own.bit_count() < 3 or steps < other.bit_count() - 2:
        return False
    turns = _list_turns(own, other)
    return any(loses_in_steps(theirs, ours, steps - 1) for ours, theirs in turns)


@cache
def loses_in_steps(own, other, steps):
    if own.bit_count() < 3:
        return True
    turns = _list_turns(own, other) or [(own, other)]
    return all(wins_in_steps(theirs, ours, steps) for ours, theirs in turns)
