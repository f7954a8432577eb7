"""Dou Dizhu's implementation of `Rules`, with its options, deal and scoring."""

from typing import Any, cast

from game.rules import dealing
from game.rules.cards import DECK, RANKS
from game.rules.doudizhu import gameplay, moves
from game.rules.doudizhu.moves import Move
from game.rules.doudizhu.state import HAND_SIZE, KITTY_SIZE, SEATS, HouseRules, State
from game.rules.doudizhu.view import View, build_view
from game.rules.interface import RandomSource, Reading, Rules, Seat, Setup
from game.rules.options import Option, Options, Preset, boolean_option
from game.rules.refusal import BadSetup, gettext_noop

OPTIONS = (
    Option(
        "bidding",
        gettext_noop("Finding the landlord"),
        {"points": gettext_noop("Bid points"), "rob": gettext_noop("Call and rob")},
    ),
    boolean_option("doubling", gettext_noop("Doubling")),
    boolean_option("open_hand", gettext_noop("The landlord may show the hand")),
    boolean_option("wild", gettext_noop("Wild cards")),
    Option(
        "cap",
        gettext_noop("Highest multiplier"),
        {None: gettext_noop("No limit"), **{cap: str(cap) for cap in (8, 16, 32, 64, 128)}},
        takes_any_number=True,
    ),
)
PRESETS = (
    Preset(gettext_noop("Classic"), {}),
    Preset(gettext_noop("Rob and double"), {"bidding": "rob", "doubling": True, "open_hand": True}),
    Preset(gettext_noop("Wild cards"), {"bidding": "rob", "wild": True, "cap": 64}),
)


class DouDizhu(Rules[State, Move, View]):
    name = "doudizhu"
    title = gettext_noop("Dou Dizhu")
    tagline = gettext_noop("One landlord against two peasants.")
    options = OPTIONS
    presets = PRESETS
    is_board_game = False
    has_teams = True

    read_move = staticmethod(moves.read_move)
    legal_moves = staticmethod(gameplay.legal_moves)
    readings = staticmethod(gameplay.list_wild_readings)
    play = staticmethod(gameplay.play)
    view = staticmethod(build_view)

    def seats(self, options: Options) -> int:
        return SEATS

    def deal(self, options: Options, rng: RandomSource, last_winner: Seat | None = None) -> Setup:
        *hands, kitty = dealing.split_deck(rng.shuffled(DECK), HAND_SIZE)
        setup = {"hands": hands, "kitty": kitty, "first": rng.number("first", SEATS)}
        if options["wild"]:
            setup["wild"] = RANKS[rng.number("wild", len(RANKS))]
        return setup

    def start(self, options: Options, setup: Setup) -> State:
        house = HouseRules(**cast(dict[str, Any], options))
        hands = dealing.read_hands(setup, SEATS, HAND_SIZE)
        kitty = dealing.read_pile("kitty", setup.get("kitty"), KITTY_SIZE)
        dealing.validate_piles((*hands, kitty), DECK)
        first = dealing.read_seat(setup, "first", SEATS)
        wild_name = setup.get("wild")
        wild = moves.read_rank(str(wild_name)) if isinstance(wild_name, str | int) else None
        if (wild is None) if house.wild else (wild_name is not None):
            message = gettext_noop(
                "the option “wild” and a “wild” rank from 3 to 2 in the set-up go together"
            )
            raise BadSetup("bad_setup", message)
        return State(house, hands, kitty, first, wild, turn=first)

    def turn(self, state: State) -> Seat | None:
        return None if state.stage == "over" else state.turn

    def describe(self, options: Options, move: Move) -> Reading:
        return moves.describe_move(move)

    def scores(self, state: State) -> tuple[int, ...] | None:
        """Each peasant settles with the landlord: the unit, times the factors of both."""
        if state.stage != "over":
            return None
        landlord = state.landlord
        if landlord is None:
            return (0,) * SEATS
        won = (-1 if state.hands[landlord] else 1) * state.unit * state.factors[landlord]
        paid = [0 if seat == landlord else won * state.factors[seat] for seat in range(SEATS)]
        return tuple(sum(paid) if seat == landlord else -paid[seat] for seat in range(SEATS))

    def is_void(self, state: State) -> bool:
        return state.stage == "over" and state.landlord is None
