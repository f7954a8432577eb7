"""After a move: whose turn it is, which stage, and whether the match is over."""

from collections.abc import Iterator
from dataclasses import replace

from game.rules.boards import BLACK, WHITE, Colour
from game.rules.wuhu.moves import Step
from game.rules.wuhu.patterns import NEIGHBOURS
from game.rules.wuhu.state import NOTHING, Outcome, State

MIN_STONES = 3
MAX_QUIET_STEPS = 50
REPETITIONS = 3


def steps(state: State, side: Colour) -> Iterator[Step]:
    for source in sorted(state.live[side]):
        yield from (Step(source, point) for point in NEIGHBOURS[source] if state.is_empty(point))


def carry_on(state: State) -> State:
    if ended := _lost_for_want_of_stones(state):
        return ended
    if state.owed:
        return state
    if state.stage == "moving":
        return begin_step(state, state.opponent)
    if state.stage == "removing":
        return (
            replace(state, turn=BLACK, owed=1) if state.turn == WHITE else begin_step(state, WHITE)
        )
    if any(state.unplaced):
        return replace(state, turn=state.opponent)
    if any(state.marked):
        return begin_step(replace(state, marked=NOTHING), WHITE)
    return replace(state, stage="removing", turn=WHITE, owed=1)


def begin_step(state: State, side: Colour) -> State:
    if ended := _lost_for_want_of_stones(state):
        return ended
    if not any(steps(state, side)):
        if state.folk:
            return _end(state, "blocked", side)
        side = 1 - side
        if not any(steps(state, side)):
            return _end(state, "blocked", None)
    position = (state.live, side)
    state = replace(state, stage="moving", turn=side, positions=(*state.positions, position))
    if state.positions.count(position) >= REPETITIONS:
        return _end(state, "repetition", None)
    return _end(state, "no_captures", None) if state.quiet_steps >= MAX_QUIET_STEPS else state


def _lost_for_want_of_stones(state: State) -> State | None:
    short = [s for s in (BLACK, WHITE) if len(state.live[s]) + state.unplaced[s] < MIN_STONES]
    # Only a set-up can leave both sides short.
    return _end(state, "too_few", short[0] if len(short) == 1 else None) if short else None


def _end(state: State, outcome: Outcome, loser: Colour | None) -> State:
    return replace(state, stage="over", owed=0, outcome=outcome, loser=loser)
