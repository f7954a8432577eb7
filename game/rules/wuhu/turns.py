"""Decide what follows a move: the next turn, the next stage, or the end of the match."""

from collections.abc import Iterator
from dataclasses import replace

from game.rules.boards import BLACK, WHITE, Colour
from game.rules.wuhu.moves import Step
from game.rules.wuhu.patterns import NEIGHBOURS
from game.rules.wuhu.state import NO_STONES, Outcome, State

MIN_STONES = 3
MAX_QUIET_STEPS = 50
"""This many steps in a row without a capture are a draw."""
REPETITIONS_TO_DRAW = 3


def legal_steps(state: State, side: Colour) -> Iterator[Step]:
    for source in sorted(state.live[side]):
        yield from (Step(source, point) for point in NEIGHBOURS[source] if state.is_empty(point))


def advance_turn(state: State) -> State:
    if ended := _end_if_too_few_stones(state):
        return ended
    if state.owed:
        return state
    if state.stage == "moving":
        return begin_moving_turn(state, state.opponent)
    if state.stage == "removing" and state.turn == WHITE:
        return replace(state, turn=BLACK, owed=1)
    if state.stage == "removing":
        return begin_moving_turn(state, WHITE)
    if any(state.unplaced):
        return replace(state, turn=state.opponent)
    if any(state.marked):
        return begin_moving_turn(replace(state, marked=NO_STONES), WHITE)
    return replace(state, stage="removing", turn=WHITE, owed=1)


def begin_moving_turn(state: State, side: Colour) -> State:
    """Give `side` the turn to step, unless it is blocked or the match ends first."""
    if ended := _end_if_too_few_stones(state):
        return ended
    if not any(legal_steps(state, side)):
        if state.folk:
            return _end_match(state, "blocked", side)
        side = 1 - side
        if not any(legal_steps(state, side)):
            return _end_match(state, "blocked", None)
    position = (state.live, side)
    state = replace(state, stage="moving", turn=side, positions=(*state.positions, position))
    if state.positions.count(position) >= REPETITIONS_TO_DRAW:
        return _end_match(state, "repetition", None)
    return _end_match(state, "no_captures", None) if state.quiet_steps >= MAX_QUIET_STEPS else state


def _end_if_too_few_stones(state: State) -> State | None:
    short = [s for s in (BLACK, WHITE) if len(state.live[s]) + state.unplaced[s] < MIN_STONES]
    # Only a set-up can leave both sides short.
    return _end_match(state, "too_few", short[0] if len(short) == 1 else None) if short else None


def _end_match(state: State, outcome: Outcome, loser: Colour | None) -> State:
    return replace(state, stage="over", owed=0, outcome=outcome, loser=loser)
