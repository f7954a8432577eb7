"""Wuhu Qi's implementation of `Rules`, with its options."""

from game.rules.boards import DRAW, WHITE, win_for
from game.rules.interface import Reading, Rules, Seat, Setup
from game.rules.options import Option, Options, Preset
from game.rules.refusal import gettext_noop
from game.rules.wuhu import gameplay, moves, turns
from game.rules.wuhu.moves import Move
from game.rules.wuhu.patterns import GRID
from game.rules.wuhu.state import State
from game.rules.wuhu.view import View, build_view

_CLASSIC, _FOLK = gettext_noop("Classic"), gettext_noop("Folk")


class Wuhu(Rules[State, Move, View]):
    name = "wuhu"
    title = gettext_noop("Wuhu Qi")
    tagline = gettext_noop("Make patterns, and capture stones.")
    options = (Option("preset", gettext_noop("Rules"), {"classic": _CLASSIC, "folk": _FOLK}),)
    presets = (Preset(_CLASSIC, {}), Preset(_FOLK, {"preset": "folk"}))
    is_board_game = True

    read_move = staticmethod(moves.read_move)
    legal_moves = staticmethod(gameplay.legal_moves)
    play = staticmethod(gameplay.play)
    view = staticmethod(build_view)

    def seats(self, options: Options) -> int:
        return 2

    def start(self, options: Options, setup: Setup) -> State:
        folk = options["preset"] == "folk"
        if position := GRID.read_position(setup, default_turn=WHITE):
            state = State(folk, live=position.stones, unplaced=(0, 0))
            return turns.begin_moving_turn(state, position.colour)
        return State(folk)

    def turn(self, state: State) -> Seat | None:
        return None if state.stage == "over" else state.turn

    def describe(self, options: Options, move: Move) -> Reading:
        return Reading(type(move).__name__.lower())

    def scores(self, state: State) -> tuple[int, ...] | None:
        if state.stage != "over":
            return None
        return DRAW if state.loser is None else win_for(1 - state.loser)
