"""Alpha-beta search. A capture is a further move by the same side, and costs no depth."""

import numpy as np

from game.bots.engines.compiling import Struct, compiled, count_bits, entry, layout, scramble
from game.bots.engines.wuhu.ending_index import ENDINGS, MOST_STONES, index_of
from game.bots.engines.wuhu.judging import SHAPE, evaluate, urgency
from game.bots.engines.wuhu.position import (
    MOST_MOVES,
    MOVING,
    NOBODY,
    OVER,
    POSITION,
    list_moves,
    make_move,
)
from game.rules.wuhu.turns import MAX_QUIET_STEPS

WON = 30_000
PROVEN = 20_000
ROOT = MAX_QUIET_STEPS + 1
"""The position's place in `line`. Those since the last capture stand before it."""
_END = ROOT + 90
_TABLE_BITS = 19
_LOWER, _UPPER = 1, 2

_ENTRY = layout(key=np.int64, value=np.int16, depth=np.int16, move=np.int16, bounds=np.int16)
SEARCH = layout(
    line=(POSITION, _END + 1),
    moves=(np.int64, (_END, MOST_MOVES)),
    nodes=np.int64,
    most_nodes=np.int64,
    knows_endings=np.int64,
    weights=(np.int32, SHAPE),
    successes=(np.int64, (2, 1024)),
    table=(_ENTRY, 1 << _TABLE_BITS),
)


@compiled
def _repeats(search: Struct, ply: int) -> bool:
    """A third time is a draw. So is a second within the search, as it could be forced again."""
    now, times = search.line[ply], 0
    for earlier in range(ply - now.quiet_steps, ply):
        then = search.line[earlier]
        if then.stones[0] == now.stones[0] and then.stones[1] == now.stones[1]:
            times += (then.turn == now.turn) * (2 if earlier >= ROOT else 1)
    return times >= 2


@compiled
def _key(position: Struct) -> int:
    key = position.stones[0] | position.stones[1] << 25 | position.turn << 50
    key |= position.stage << 51 | position.owed << 53
    steps = position.last_steps[0] << 10 | position.last_steps[1] if position.folk else 0
    late = max(position.quiet_steps - 34, 0)
    return int(key ^ (position.marked << 26 | steps << 6 | late) * 0x1E3779B97F4A7C15)


@compiled
def _solved_value(endings: Struct, position: Struct) -> int:
    """The winner takes the shortest way to the next capture, and the loser the longest."""
    own, other = position.stones[position.turn], position.stones[1 - position.turn]
    steps = int(endings.results[index_of(endings, own, other)])
    if steps == 0 or abs(steps) > MAX_QUIET_STEPS - position.quiet_steps:
        return 0
    return int(np.sign(steps)) * (WON - 1000 - 100 * count_bits(own | other) - abs(steps))


@compiled
def _order(search: Struct, ply: int, first: int) -> int:
    """List the moves from the most promising, each with its promise above its ten bits."""
    position, moves = search.line[ply], search.moves[ply]
    count = list_moves(position, moves)
    for place in range(count):
        move = moves[place]
        promise = urgency(position, move) << 30 | min(
            search.successes[position.turn, move], 1 << 29
        )
        move, at = (promise + ((move == first) << 40)) << 10 | move, place
        while at and moves[at - 1] < move:
            moves[at], at = moves[at - 1], at - 1
        moves[at] = move
    return count


@entry(SEARCH, ENDINGS, int, int, int, int, int)
def value_of_move(
    search: Struct, endings: Struct, ply: int, move: int, depth: int, alpha: int, beta: int
) -> int:
    """For the side that makes it in `line[ply]`. It means nothing once the nodes have run out."""
    mover = search.line[ply].turn
    search.line[ply + 1] = search.line[ply]
    ply, position = ply + 1, search.line[ply + 1]
    make_move(position, move)
    search.nodes += 1
    if position.stage == OVER:
        return (
            0 if position.loser == NOBODY else (WON - ply) * (-1 if position.loser == mover else 1)
        )
    sign = 1 if position.turn == mover else -1
    if sign < 0:
        alpha, beta = -beta, -alpha
    if position.stage == MOVING and not position.owed:
        if _repeats(search, ply):
            return 0
        if (
            search.knows_endings
            and count_bits(position.stones[0] | position.stones[1]) <= MOST_STONES
        ):
            return sign * _solved_value(endings, position)
    best = -WON
    if ply == _END or search.nodes > search.most_nodes or (depth <= 0 and not position.owed):
        best = evaluate(position, search.weights)
        if best >= beta or depth < -3 or ply == _END:
            return sign * best
        alpha = max(alpha, best)

    key, first = _key(position), 0
    known = search.table[scramble(key, _TABLE_BITS)]
    if known.key == key:
        first = known.move
        if known.depth >= depth and not alpha < known.value < beta:  # noqa: SIM102
            if known.bounds & (_LOWER if known.value >= beta else _UPPER):
                return sign * int(known.value)
    bounds = _UPPER
    for place in range(_order(search, ply, first)):
        reply, pressing = search.moves[ply, place] & 1023, search.moves[ply, place] >> 40 & 1023
        if depth <= 0 and position.owed and place > 1:
            break
        if depth <= 0 and not position.owed and pressing < 4:
            continue
        left, value, is_settled = depth - (position.owed == 0), alpha + 1, False
        if place > 0:
            is_late = place > 2 and depth > 2 and (position.owed or not pressing)
            reduced = left - is_late * (1 + (place > 7))
            value = value_of_move(search, endings, ply, reply, reduced, alpha, alpha + 1)
            is_settled = reduced == left and value >= beta
        if value > alpha and not is_settled:
            value = value_of_move(search, endings, ply, reply, left, alpha, beta)
        if search.nodes > search.most_nodes:
            return 0
        best = max(best, value)
        if value > alpha:
            alpha, first, bounds = value, reply, _LOWER if value >= beta else _LOWER | _UPPER
            if value >= beta:
                search.successes[position.turn, reply] += max(depth, 0) ** 2
                break
    known.key, known.value, known.depth, known.move, known.bounds = key, best, depth, first, bounds
    return sign * best
