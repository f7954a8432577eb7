"""Play Wuhu Qi endings in compiled code, and pick out those whose win is narrow.

Few positions are: in most won endings the winner may also wait, in endless ways.
"""

from functools import cache

import numpy as np

from game.bots.engines.jit import Struct, count_bits, jit, lowest_bit
from game.bots.engines.wuhu.bitboards import POINTS, count_captures, get_adjacent
from game.bots.engines.wuhu.endgame_index import ENDGAMES, get_index
from game.bots.engines.wuhu.endgames import get_solved_endgames
from game.rules.wuhu.turns import MIN_STONES

_MAX_TURNS = 100
"""Room for every step, with each capture that it may earn."""
_MAX_TREE = 24
_MAX_ENDINGS = 1000
_MAX_PLIES = 20
_MISTAKE_RATE = 0.4
_WON = 100


@jit
def _list_turns(endgames: Struct, own: int, other: int, turns: Struct) -> int:
    """Write each turn's stones and its value for the mover into `turns`, and return how many."""
    count, stones = 0, own
    while stones:
        source = stones & -stones
        stones, points = stones - source, get_adjacent(source) & ~(own | other)
        while points:
            after = own - source + (points & -points)
            victims = other if count_captures(after, lowest_bit(points)) else 0
            points &= points - 1
            while True:
                left, value = other ^ victims & -victims, _WON
                if count_bits(left) >= MIN_STONES:
                    steps = endgames.results[get_index(endgames, left, after)]
                    value = steps - np.sign(steps) * _WON
                turns[count, 0], turns[count, 1], turns[count, 2] = after, left, value
                count, victims = count + 1, victims & victims - 1
                if not victims:
                    break
    return count


@jit
def _find_best(turns: Struct, count: int) -> int:
    best = 0
    for index in range(count):
        if turns[index, 2] >= turns[best, 2]:
            best = index
    return best


@jit
def _measure_win(endgames: Struct, own: int, other: int, turns: Struct, replies: Struct) -> int:
    """Return the steps of the quickest win, or 0 if there is none or there are too many."""
    tree, visited, quickest = [(own, other, 1)], 0, 0
    while visited < len(tree) <= _MAX_TREE:
        own, other, steps = tree[visited]
        visited += 1
        for index in range(_list_turns(endgames, own, other, turns)):
            if turns[index, 2] == _WON:
                quickest = quickest or steps
            elif turns[index, 2] > 0:
                count = _list_turns(endgames, turns[index, 1], turns[index, 0], replies)
                if not count:
                    return 0
                reply = _find_best(replies, count)
                tree.append((replies[reply, 1], replies[reply, 0], steps + 1))
    return quickest if visited == len(tree) else 0


@cache
def load_table() -> Struct:
    """Return the solved endings in an array of one, which numba is far quicker to be passed."""
    return np.frombuffer(bytearray(get_solved_endgames().tobytes()), ENDGAMES)


@jit
def look_up(table: Struct, own: int, other: int) -> tuple[int, int]:
    """Return an ending's number, and its result for `own`, who is to step."""
    index = get_index(table[0], own, other)
    return index, table[0].results[index]


@jit
def find_narrow_win(
    table: Struct, sizes: tuple[int, int], min_steps: int, seed: int
) -> tuple[int, int]:
    """Play endings from scattered stones, until one has a narrow win in which some steps lose.

    Return the stones of the side that wins and of the other, or zeros if none has.
    """
    np.random.seed(seed)
    for _ in range(_MAX_ENDINGS):
        stones = 1 << np.random.permutation(POINTS)[: sizes[0] + sizes[1]]
        own, other = stones[: sizes[0]].sum(), stones[sizes[0] :].sum()
        own, other = _play_ending(table[0], own, other, min_steps)
        if own:
            return own, other
    return 0, 0


@jit
def _play_ending(endgames: Struct, own: int, other: int, min_steps: int) -> tuple[int, int]:
    """Play the best moves and some random ones."""
    turns, scratch, replies = np.empty((3, _MAX_TURNS, 3), np.int64)
    for _ in range(_MAX_PLIES):
        count = _list_turns(endgames, own, other, turns)
        if not count:
            break
        chosen = np.random.randint(count)
        if np.random.random() > _MISTAKE_RATE:
            best = turns[_find_best(turns, count), 2]
            while turns[chosen, 2] < best:
                chosen = np.random.randint(count)
        if turns[chosen, 2] == _WON:
            break
        other, own, value = turns[chosen]
        if value < 0 and _measure_win(endgames, own, other, scratch, replies) >= min_steps:
            for index in range(_list_turns(endgames, own, other, turns)):
                if turns[index, 2] < 0:
                    return own, other
    return 0, 0
