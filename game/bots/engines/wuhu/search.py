"""Alpha-beta search. A capture is a further move by the same side, and costs no depth."""

import numpy as np

from game.bots.engines.board_search import LOWER, TABLE_SLOT, UPPER
from game.bots.engines.jit import Struct, count_bits, define_struct, hash_to_slot, jit, jit_cached
from game.bots.engines.wuhu.endgame_index import ENDGAMES, MAX_STONES, get_index
from game.bots.engines.wuhu.evaluation import WEIGHTS_SHAPE, evaluate, get_urgency
from game.bots.engines.wuhu.position import (
    MAX_MOVES,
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
"""The root position's index in `line`. The positions since the last capture come before it."""
_MAX_PLY = ROOT + 90
_TABLE_BITS = 19

SEARCH = define_struct(
    line=(POSITION, _MAX_PLY + 1),
    moves=(np.int64, (_MAX_PLY, MAX_MOVES)),
    nodes=np.int64,
    max_nodes=np.int64,
    use_endgames=np.int64,
    weights=(np.int32, WEIGHTS_SHAPE),
    cutoff_scores=(np.int64, (2, 1024)),
    table=(TABLE_SLOT, 1 << _TABLE_BITS),
)


@jit
def _is_repetition(search: Struct, ply: int) -> bool:
    """Return whether the position occurs a third time, or a second time within the search."""
    now, times = search.line[ply], 0
    for earlier in range(ply - now.quiet_steps, ply):
        then = search.line[earlier]
        if then.stones[0] == now.stones[0] and then.stones[1] == now.stones[1]:
            times += (then.turn == now.turn) * (2 if earlier >= ROOT else 1)
    return times >= 2


@jit
def _hash_position(position: Struct) -> int:
    key = position.stones[0] | position.stones[1] << 25 | position.turn << 50
    key |= position.stage << 51 | position.owed << 53
    steps = position.last_steps[0] << 10 | position.last_steps[1] if position.folk else 0
    late = max(position.quiet_steps - 34, 0)
    return int(key ^ (position.marked << 26 | steps << 6 | late) * 0x1E3779B97F4A7C15)


@jit
def _get_endgame_value(endgames: Struct, position: Struct) -> int:
    """Value a solved endgame: the winner hurries to the next capture, and the loser delays it."""
    own, other = position.stones[position.turn], position.stones[1 - position.turn]
    steps = int(endgames.results[get_index(endgames, own, other)])
    if steps == 0 or abs(steps) > MAX_QUIET_STEPS - position.quiet_steps:
        return 0
    return int(np.sign(steps)) * (WON - 1000 - 100 * count_bits(own | other) - abs(steps))


@jit
def _order_moves(search: Struct, ply: int, first: int) -> int:
    """List the moves from the most promising. Each has its priority above its own ten bits."""
    position, moves = search.line[ply], search.moves[ply]
    count = list_moves(position, moves)
    for index in range(count):
        move = moves[index]
        cutoffs = min(search.cutoff_scores[position.turn, move], 1 << 29)
        priority = get_urgency(position, move) << 30 | cutoffs
        move, at = (priority + ((move == first) << 40)) << 10 | move, index
        while at and moves[at - 1] < move:
            moves[at], at = moves[at - 1], at - 1
        moves[at] = move
    return count


@jit_cached(SEARCH, ENDGAMES, int, int, int, int, int)
def search_move(
    search: Struct, endgames: Struct, ply: int, move: int, depth: int, alpha: int, beta: int
) -> int:
    """Return the value of `move` in `line[ply]` to its maker. Meaningless past `max_nodes`."""
    mover = search.line[ply].turn
    search.line[ply + 1] = search.line[ply]
    ply, position = ply + 1, search.line[ply + 1]
    make_move(position, move)
    search.nodes += 1
    if position.stage == OVER:
        result = 0 if position.loser == NOBODY else -1 if position.loser == mover else 1
        return result * (WON - ply)
    sign = 1 if position.turn == mover else -1
    if sign < 0:
        alpha, beta = -beta, -alpha
    if position.stage == MOVING and not position.owed:
        if _is_repetition(search, ply):
            return 0
        stones = count_bits(position.stones[0] | position.stones[1])
        if search.use_endgames and stones <= MAX_STONES:
            return sign * _get_endgame_value(endgames, position)
    best = -WON
    if ply == _MAX_PLY or search.nodes > search.max_nodes or (depth <= 0 and not position.owed):
        best = evaluate(position, search.weights)
        if best >= beta or depth < -3 or ply == _MAX_PLY:
            return sign * best
        alpha = max(alpha, best)

    key, first = _hash_position(position), 0
    stored = search.table[hash_to_slot(key, _TABLE_BITS)]
    if stored.key == key:
        first = stored.move
        if stored.depth >= depth and not alpha < stored.value < beta:  # noqa: SIM102
            if stored.bounds & (LOWER if stored.value >= beta else UPPER):
                return sign * int(stored.value)
    bounds = UPPER
    for index in range(_order_moves(search, ply, first)):
        reply, urgency = search.moves[ply, index] & 1023, search.moves[ply, index] >> 40 & 1023
        if depth <= 0 and position.owed and index > 1:
            break
        if depth <= 0 and not position.owed and urgency < 4:
            continue
        left, value, is_settled = depth - (position.owed == 0), alpha + 1, False
        if index > 0:
            is_late = index > 2 and depth > 2 and (position.owed or not urgency)
            reduced = left - is_late * (1 + (index > 7))
            value = search_move(search, endgames, ply, reply, reduced, alpha, alpha + 1)
            is_settled = reduced == left and value >= beta
        if value > alpha and not is_settled:
            value = search_move(search, endgames, ply, reply, left, alpha, beta)
        if search.nodes > search.max_nodes:
            return 0
        best = max(best, value)
        if value > alpha:
            alpha, first, bounds = value, reply, LOWER if value >= beta else LOWER | UPPER
            if value >= beta:
                search.cutoff_scores[position.turn, reply] += max(depth, 0) ** 2
                break
    stored.key, stored.value, stored.depth = key, best, depth
    stored.move, stored.bounds = first, bounds
    return sign * best
