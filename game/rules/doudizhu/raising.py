"""Between the kitty and the first lead: doubling, then the landlord's open hand."""

from collections.abc import Iterator
from dataclasses import replace

from game.rules.cards import Pass
from game.rules.doudizhu.moves import Move, Word
from game.rules.doudizhu.state import SEATS, Stage, State
from game.rules.interface import replace_at
from game.rules.refusal import IllegalMove, gettext_noop

_FACTORS: dict[Move, int] = {Pass(): 1, Word.DOUBLE: 2, Word.REDOUBLE: 4}


def next_stage(state: State) -> State:
    stage: Stage = "playing"
    if state.stage == "bidding" and state.house.doubling:
        stage = "doubling"
    elif state.stage != "showing" and state.house.open_hand:
        stage = "showing"
    return replace(state, stage=stage, latest=(None,) * SEATS)


def legal_moves(state: State) -> Iterator[Move]:
    yield from _FACTORS if state.stage == "doubling" else (Pass(), Word.SHOW)


def play(state: State, move: Move) -> State:
    if state.stage == "showing":
        if move not in legal_moves(state):
            raise IllegalMove("still_showing", gettext_noop("first show your hand, or pass"))
        return next_stage(replace(state, shown=move is Word.SHOW))
    if move not in _FACTORS:
        raise IllegalMove("still_doubling", gettext_noop("first double, redouble or pass"))
    state = replace(
        state,
        factors=replace_at(state.factors, state.turn, _FACTORS[move]),
        latest=replace_at(state.latest, state.turn, move),
        turn=state.next_seat,
    )
    return next_stage(state) if state.turn == state.landlord else state
