"""Dou Dizhu behind the common interface."""

from collections.abc import Iterator, Sequence

from game.rules.doudizhu import dealing, gameplay, house_rules, moves, scoring, turns
from game.rules.doudizhu.moves import Cards, Move
from game.rules.doudizhu.state import SEATS, State
from game.rules.doudizhu.view import View, view
from game.rules.interface import RandomSource, Reading, Rules, Seat, Setup
from game.rules.options import Options
from game.rules.refusal import gettext_noop


class DouDizhu(Rules[State, Move, View]):
    name = "doudizhu"
    title = gettext_noop("Dou Dizhu")
    tagline = gettext_noop("One landlord against two peasants.")
    options = house_rules.OPTIONS
    presets = house_rules.PRESETS
    is_board_game = False
    has_teams = True

    def seats(self, options: Options) -> int:
        return SEATS

    def deal(
        self, options: Options, chance: RandomSource, last_winner: Seat | None = None
    ) -> Setup:
        return dealing.deal(options, chance)

    def start(self, options: Options, setup: Setup) -> State:
        return dealing.start(options, setup)

    def turn(self, state: State) -> Seat | None:
        return None if state.stage == "over" else state.turn

    def read_move(self, text: str) -> Move:
        return moves.read_move(text)

    def describe(self, options: Options, move: Move) -> Reading:
        return moves.describe(move)

    def legal_moves(self, state: State) -> Iterator[Move]:
        return turns.legal_moves(state)

    def readings(self, state: State, move: Move) -> Sequence[Move]:
        is_play = state.stage == "playing"
        return gameplay.readings(state, move) if is_play and isinstance(move, Cards) else ()

    def play(self, state: State, move: Move) -> State:
        return turns.play(state, move)

    def view(self, state: State, seat: Seat | None) -> View:
        return view(state, seat)

    def scores(self, state: State) -> tuple[int, ...] | None:
        return scoring.scores(state)

    def is_void(self, state: State) -> bool:
        return state.stage == "over" and state.landlord is None
