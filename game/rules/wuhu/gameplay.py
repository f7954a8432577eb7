"""List and apply Wuhu Qi's moves."""

from collections.abc import Iterator
from dataclasses import replace

from game.rules.boards import Point, point_taken
from game.rules.interface import replace_at
from game.rules.refusal import IllegalMove, gettext_noop, match_over
from game.rules.wuhu.moves import Capture, Move, Place, Step
from game.rules.wuhu.patterns import FOLK_CAPTURES, GRID, NEIGHBOURS, find_patterns_through
from game.rules.wuhu.state import State
from game.rules.wuhu.turns import advance_turn, legal_steps


def legal_moves(state: State) -> Iterator[Move]:
    if state.owed:
        yield from map(Capture, list_capturable(state))
    elif state.stage == "placing":
        yield from map(Place, filter(state.is_empty, GRID.points))
    elif state.stage == "moving":
        yield from legal_steps(state, state.turn)


def list_capturable(state: State) -> list[Point]:
    theirs = state.live[state.opponent]
    if state.folk and (exposed := [p for p in theirs if not find_patterns_through(theirs, p)]):
        return sorted(exposed)
    return sorted(theirs)


def play(state: State, move: Move) -> State:
    if state.stage == "over":
        raise match_over()
    match move:
        case Capture() if state.owed:
            after = _apply_capture(state, move.point)
        case _ if state.owed:
            raise IllegalMove("must_capture", gettext_noop("take one of your opponent's stones"))
        case Capture():
            raise IllegalMove("no_capture", gettext_noop("only a new pattern captures a stone"))
        case Place() if state.stage == "placing":
            after = _apply_place(state, move.point)
        case Place():
            raise IllegalMove("must_step", gettext_noop("all the stones are placed; move one"))
        case Step() if state.stage == "moving":
            after = _apply_step(state, move)
        case _:
            raise IllegalMove("must_place", gettext_noop("stones move only once all are placed"))
    return advance_turn(replace(after, last=move))


def _apply_place(state: State, point: Point) -> State:
    unplaced = replace_at(state.unplaced, state.turn, state.unplaced[state.turn] - 1)
    return _put_stone(replace(state, unplaced=unplaced, placed=(*state.placed, point)), point)


def _apply_step(state: State, step: Step) -> State:
    own = state.live[state.turn]
    if step.source not in own:
        message = gettext_noop("you have no stone on %(point)s")
        raise IllegalMove("not_your_stone", message, point=GRID.name(step.source))
    if step.point not in NEIGHBOURS[step.source]:
        raise IllegalMove("not_a_step", gettext_noop("a stone steps one point, never diagonally"))
    lifted = replace(
        state,
        live=replace_at(state.live, state.turn, own - {step.source}),
        last_steps=replace_at(state.last_steps, state.turn, step),
        quiet_steps=state.quiet_steps + 1,
    )
    after = _put_stone(lifted, step.point)
    steps_back = state.last_steps[state.turn] == Step(step.point, step.source)
    return replace(after, new_patterns=(), owed=0) if state.folk and steps_back else after


def _put_stone(state: State, point: Point) -> State:
    """Put the mover's stone on `point`, and count the captures that its new patterns earn."""
    if not state.is_empty(point):
        raise point_taken(GRID.name(point))
    own = state.live[state.turn] | {point}
    patterns = find_patterns_through(own, point)
    earned = sum(FOLK_CAPTURES[p.kind] for p in patterns) if state.folk else int(bool(patterns))
    owed = min(earned, len(state.live[state.opponent]))
    live = replace_at(state.live, state.turn, own)
    return replace(state, live=live, new_patterns=patterns, owed=owed)


def _apply_capture(state: State, point: Point) -> State:
    side = state.opponent
    if point not in state.live[side]:
        message = gettext_noop("your opponent has no stone in play on %(point)s")
        raise IllegalMove("not_their_stone", message, point=GRID.name(point))
    if point not in list_capturable(state):
        raise IllegalMove("stone_is_safe", gettext_noop("a stone in a pattern is safe"))
    if state.stage == "placing":
        state = replace(state, marked=replace_at(state.marked, side, state.marked[side] | {point}))
    live = replace_at(state.live, side, state.live[side] - {point})
    return replace(state, live=live, owed=state.owed - 1, quiet_steps=0, positions=())
