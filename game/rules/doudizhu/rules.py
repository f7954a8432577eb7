"""Dou Dizhu behind the common interface."""

from collections.abc import Iterator, Sequence

from game.rules.doudizhu import bidding, dealing, moves, scoring, shedding
from game.rules.doudizhu.moves import Move
from game.rules.doudizhu.state import SEATS, State
from game.rules.doudizhu.view import View, view
from game.rules.interface import Chance, Reading, Seat, Setup
from game.rules.options import Option, Options
from game.rules.refusal import IllegalMove, gettext_noop


class DouDizhu:
    name = "doudizhu"
    title = gettext_noop("Dou Dizhu")
    options: Sequence[Option] = (
        Option("bidding", ("points",)),
        Option("doubling", (False,)),
        Option("open_hand", (False,)),
        Option("wild", (False,)),
        Option("cap", (None,)),
    )

    def seats(self, options: Options) -> int:
        return SEATS

    def deal(self, options: Options, chance: Chance) -> Setup:
        return dealing.deal(chance)

    def start(self, options: Options, setup: Setup) -> State:
        return dealing.start(setup)

    def turn(self, state: State) -> Seat | None:
        return None if state.stage == "over" else state.turn

    def read_move(self, text: str) -> Move:
        return moves.read_move(text)

    def describe(self, move: Move) -> Reading:
        return moves.describe(move)

    def legal_moves(self, state: State) -> Iterator[Move]:
        if state.stage == "bidding":
            yield from bidding.legal_moves(state)
        elif state.stage == "playing":
            yield from shedding.legal_moves(state)

    def timeout_move(self, state: State) -> Move:
        return next(self.legal_moves(state))

    def play(self, state: State, move: Move) -> State:
        match state.stage:
            case "bidding":
                return bidding.play(state, move)
            case "playing":
                return shedding.play(state, move)
            case "over":
                raise IllegalMove("match_over", gettext_noop("the match is over"))

    def view(self, state: State, seat: Seat | None) -> View:
        return view(state, seat)

    def scores(self, state: State) -> tuple[int, ...] | None:
        return scoring.scores(state)

    def is_void(self, state: State) -> bool:
        return state.stage == "over" and state.landlord is None
