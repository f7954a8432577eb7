"""A compiled copy of Wuhu Qi's rules. A test checks it against the real ones."""

import numpy as np

from game.bots.engines.jit import Struct, count_bits, define_struct, jit, lowest_bit
from game.bots.engines.wuhu.bitboards import (
    ALL,
    POINTS,
    can_step,
    count_captures,
    get_adjacent,
    get_pattern_stones,
    pack_points,
)
from game.rules.boards import BLACK, WHITE
from game.rules.wuhu.moves import Move, Step
from game.rules.wuhu.state import State
from game.rules.wuhu.turns import MAX_QUIET_STEPS, MIN_STONES

STAGES = ("placing", "removing", "moving", "over")
PLACING, REMOVING, MOVING, OVER = range(len(STAGES))
NOBODY = -1
MAX_MOVES = 48
OFF_BOARD = POINTS
"""A move is 32 times its source, plus its point. A placing or a capture has this source."""

POSITION = define_struct(
    stones=(np.int64, 2),
    marked=np.int64,
    stage=np.int64,
    turn=np.int64,
    owed=np.int64,
    last_steps=(np.int64, 2),
    quiet_steps=np.int64,
    loser=np.int64,
    folk=np.int64,
)


def encode_move(move: Move) -> int:
    return (move.source if isinstance(move, Step) else OFF_BOARD) << 5 | move.point


def write_position(position: Struct, state: State) -> None:
    position["stones"] = [pack_points(stones) for stones in state.live]
    position["last_steps"] = [encode_move(step) if step else 0 for step in state.last_steps]
    position["marked"] = pack_points(state.marked[0] | state.marked[1])
    position["stage"] = STAGES.index(state.stage)
    for name in ("turn", "owed", "quiet_steps", "folk"):
        position[name] = getattr(state, name)


@jit
def count_stones(position: Struct, colour: int) -> int:
    """Count the live and the unplaced stones."""
    live = count_bits(position.stones[colour])
    if position.stage != PLACING:
        return live
    empty = POINTS - count_bits(position.stones[0] | position.stones[1] | position.marked)
    return live + (empty + (colour == BLACK)) // 2


@jit
def list_moves(position: Struct, moves: Struct) -> int:
    own, other = position.stones[position.turn], position.stones[1 - position.turn]
    empty, count = ALL & ~(own | other | position.marked), 0
    if position.owed or position.stage == PLACING:
        points = other if position.owed else empty
        if position.owed and position.folk and other & ~get_pattern_stones(other):
            points &= ~get_pattern_stones(other)
        return _add_moves(moves, 0, OFF_BOARD, points)
    while own:
        count = _add_moves(moves, count, lowest_bit(own), get_adjacent(own & -own) & empty)
        own &= own - 1
    return count


@jit
def _add_moves(moves: Struct, count: int, source: int, points: int) -> int:
    while points:
        moves[count] = source << 5 | lowest_bit(points)
        count, points = count + 1, points & points - 1
    return count


@jit
def count_earned(position: Struct, move: int) -> int:
    """Return the captures that a placing or a step earns."""
    source, point = move >> 5, move & 31
    made = count_captures(position.stones[position.turn] & ~(1 << source) | 1 << point, point)
    if not position.folk:
        return min(made, 1)
    return 0 if position.last_steps[position.turn] == point << 5 | source else made


@jit
def make_move(position: Struct, move: int) -> None:
    own, other, source, point = position.turn, 1 - position.turn, move >> 5, move & 31
    if position.owed:
        position.stones[other] -= 1 << point
        position.marked |= (position.stage == PLACING) << point
        position.owed, position.quiet_steps = position.owed - 1, 0
        if count_stones(position, other) < MIN_STONES:
            position.stage, position.loser = OVER, other
            return
        position.owed = min(position.owed, count_bits(position.stones[other]))
    else:
        position.owed = min(count_earned(position, move), count_bits(position.stones[other]))
        position.stones[own] = position.stones[own] & ~(1 << source) | 1 << point
        if position.stage == MOVING:
            position.last_steps[own] = move
            position.quiet_steps += 1
    if not position.owed:
        _end_turn(position)


@jit
def _end_turn(position: Struct) -> None:
    is_full = position.stones[0] | position.stones[1] | position.marked == ALL
    if position.stage == MOVING:
        _begin_step(position, 1 - position.turn)
    elif position.stage == REMOVING and position.turn == WHITE:
        position.turn, position.owed = BLACK, 1
    elif position.stage == PLACING and not is_full:
        position.turn = 1 - position.turn
    elif position.stage == PLACING and not position.marked:
        position.stage, position.turn, position.owed = REMOVING, WHITE, 1
    else:
        position.marked = 0
        _begin_step(position, WHITE)


@jit
def _begin_step(position: Struct, colour: int) -> None:
    position.stage, position.turn = MOVING, colour
    if not can_step(position.stones[colour], position.stones[1 - colour]):
        if position.folk:
            position.stage, position.loser = OVER, colour
            return
        position.turn = 1 - colour
    if position.quiet_steps >= MAX_QUIET_STEPS:
        position.stage, position.loser = OVER, NOBODY
