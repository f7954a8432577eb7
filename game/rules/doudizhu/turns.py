"""Which stage judges a move."""

from collections.abc import Iterator

from game.rules.doudizhu import bidding, gameplay, raising
from game.rules.doudizhu.moves import Move
from game.rules.doudizhu.state import State
from game.rules.refusal import match_over


def legal_moves(state: State) -> Iterator[Move]:
    match state.stage:
        case "bidding":
            yield from bidding.legal_moves(state)
        case "doubling" | "showing":
            yield from raising.legal_moves(state)
        case "playing":
            yield from gameplay.legal_moves(state)


def play(state: State, move: Move) -> State:
    match state.stage:
        case "bidding":
            return bidding.play(state, move)
        case "doubling" | "showing":
            return raising.play(state, move)
        case "playing":
            return gameplay.play(state, move)
        case "over":
            raise match_over()
