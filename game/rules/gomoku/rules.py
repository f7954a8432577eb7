"""Gomoku's implementation of `Rules`, with its options."""

from game.rules.boards import BLACK, DRAW, win_for
from game.rules.gomoku import gameplay
from game.rules.gomoku.lines import GRID
from game.rules.gomoku.state import Choice, Move, Place, State
from game.rules.gomoku.view import View, build_view
from game.rules.interface import Reading, Rules, Seat, Setup
from game.rules.notation import tidy
from game.rules.options import Option, Options, Preset
from game.rules.refusal import IllegalMove, gettext_noop

_PLACES = {GRID.name(point): Place(point) for point in GRID.points}


class Gomoku(Rules[State, Move, View]):
    name = "gomoku"
    title = gettext_noop("Gomoku")
    tagline = gettext_noop("Five in a row.")
    options = (
        Option(
            "rule",
            gettext_noop("What wins"),
            {
                "freestyle": gettext_noop("Five or more"),
                "standard": gettext_noop("Exactly five"),
                "renju": gettext_noop("Renju: Black has forbidden points"),
            },
        ),
        Option(
            "opening", gettext_noop("Opening"), {"none": gettext_noop("Free"), "swap2": "Swap2"}
        ),
    )
    presets = (
        Preset(gettext_noop("Freestyle"), {}),
        Preset(gettext_noop("Renju"), {"rule": "renju"}),
        Preset(gettext_noop("Tournament"), {"rule": "standard", "opening": "swap2"}),
    )
    is_board_game = True

    legal_moves = staticmethod(gameplay.legal_moves)
    play = staticmethod(gameplay.play)
    play_foul = staticmethod(gameplay.play_foul)
    view = staticmethod(build_view)

    def seats(self, options: Options) -> int:
        return 2

    def start(self, options: Options, setup: Setup) -> State:
        rule = str(options["rule"])
        if position := GRID.read_position(setup, default_turn=BLACK):
            state = State(rule, "playing", position.stones, position.colour, turn=position.colour)
            return gameplay.end_if_no_moves(state)
        if options["opening"] == "swap2":
            return State(rule, "opening", black_seat=None)
        return State(rule, "playing")

    def turn(self, state: State) -> Seat | None:
        return None if state.stage == "over" else state.turn

    def read_move(self, text: str) -> Move:
        if text in _PLACES:
            return _PLACES[text]
        words = tidy(text)
        if words == "pass":
            raise IllegalMove("no_passing", gettext_noop("this game has no passing"))
        return Choice(words) if words in list(Choice) else Place(GRID.read(words))

    def describe(self, options: Options, move: Move) -> Reading:
        return Reading("place" if isinstance(move, Place) else "choice")

    def is_view_shared(self, state: State) -> bool:
        return state.stage != "choosing"

    def scores(self, state: State) -> tuple[int, ...] | None:
        if state.stage != "over":
            return None
        return win_for(state.turn) if state.row else DRAW
