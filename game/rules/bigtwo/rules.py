"""Big Two behind the common interface."""

from collections.abc import Iterator

from game.rules.bigtwo import dealing, gameplay, house_rules, scoring
from game.rules.bigtwo.house_rules import HouseRules
from game.rules.bigtwo.plays import require_play
from game.rules.bigtwo.state import Cards, Move, State
from game.rules.bigtwo.view import View, view
from game.rules.cards import Pass, read_play
from game.rules.interface import RandomSource, Reading, Rules, Seat, Setup
from game.rules.notation import tidy
from game.rules.options import Options
from game.rules.refusal import gettext_noop


class BigTwo(Rules[State, Move, View]):
    name = "bigtwo"
    title = gettext_noop("Big Two")
    tagline = gettext_noop("Twos are high. Empty your hand first.")
    options = house_rules.OPTIONS
    presets = house_rules.PRESETS
    is_board_game = False

    def seats(self, options: Options) -> int:
        return HouseRules.of(options).players

    def deal(
        self, options: Options, chance: RandomSource, last_winner: Seat | None = None
    ) -> Setup:
        return dealing.deal(HouseRules.of(options), chance, last_winner)

    def start(self, options: Options, setup: Setup) -> State:
        return dealing.start(HouseRules.of(options), setup)

    def turn(self, state: State) -> Seat | None:
        return None if state.is_over else state.turn

    def read_move(self, text: str) -> Move:
        return Pass() if tidy(text) == "pass" else Cards(read_play(text))

    def describe(self, options: Options, move: Move) -> Reading:
        if isinstance(move, Pass):
            return Reading("pass")
        play = require_play(move.cards, HouseRules.of(options))
        return Reading(play.kind.name.lower(), play.rank)

    def legal_moves(self, state: State) -> Iterator[Move]:
        return gameplay.legal_moves(state)

    def play(self, state: State, move: Move) -> State:
        return gameplay.play(state, move)

    def view(self, state: State, seat: Seat | None) -> View:
        return view(state, seat)

    def scores(self, state: State) -> tuple[int, ...] | None:
        return scoring.scores(state)
