"""Big Two's implementation of `Rules`, with its deal and scoring."""

from game.rules import dealing
from game.rules.bigtwo import gameplay
from game.rules.bigtwo.combinations import require_play
from game.rules.bigtwo.house_rules import OPTIONS, PRESETS, HouseRules
from game.rules.bigtwo.state import Cards, Move, State
from game.rules.bigtwo.view import View, build_view
from game.rules.cards import SUITED, Pass, read_play, sort_cards
from game.rules.interface import RandomSource, Reading, Rules, Seat, Setup, replace_at
from game.rules.notation import tidy
from game.rules.options import Options
from game.rules.refusal import BadSetup, gettext_noop

_HAND_SIZE_BY_PLAYERS = {4: 13, 3: 17, 2: 17}


class BigTwo(Rules[State, Move, View]):
    name = "bigtwo"
    title = gettext_noop("Big Two")
    tagline = gettext_noop("Twos are high. Empty your hand first.")
    options = OPTIONS
    presets = PRESETS
    is_board_game = False

    legal_moves = staticmethod(gameplay.legal_moves)
    play = staticmethod(gameplay.play)
    view = staticmethod(build_view)

    def seats(self, options: Options) -> int:
        return HouseRules.from_options(options).players

    def deal(self, options: Options, rng: RandomSource, last_winner: Seat | None = None) -> Setup:
        house = HouseRules.from_options(options)
        piles = dealing.split_deck(rng.shuffled(SUITED), _HAND_SIZE_BY_PLAYERS[house.players])
        setup: dict[str, object] = {"hands": piles[: house.players]}
        if house.players == 3:
            setup["spare"] = piles[3]
        if house.winner_leads and last_winner is not None:
            setup["leader"] = last_winner
        return setup

    def start(self, options: Options, setup: Setup) -> State:
        house = HouseRules.from_options(options)
        players = house.players
        hands = dealing.read_hands(setup, players, _HAND_SIZE_BY_PLAYERS[players])
        spare = dealing.read_pile("spare", setup.get("spare"), 1) if players == 3 else ()
        dealing.validate_piles((*hands, spare), SUITED)
        opener = min(range(players), key=lambda seat: SUITED.index(hands[seat][0]))
        hands = replace_at(hands, opener, sort_cards(hands[opener] + spare))
        no_moves = (None,) * players
        if setup.get("leader") is None:
            return State(house, hands, opener, hands[opener][0], no_moves)
        if not house.winner_leads:
            raise BadSetup("bad_setup", gettext_noop("a “leader” needs the option “winner_leads”"))
        return State(house, hands, dealing.read_seat(setup, "leader", players), None, no_moves)

    def turn(self, state: State) -> Seat | None:
        return None if state.is_over else state.turn

    def read_move(self, text: str) -> Move:
        return Pass() if tidy(text) == "pass" else Cards(read_play(text))

    def describe(self, options: Options, move: Move) -> Reading:
        if isinstance(move, Pass):
            return Reading("pass")
        play = require_play(move.cards, HouseRules.from_options(options))
        return Reading(play.kind.name.lower(), play.rank)

    def scores(self, state: State) -> tuple[int, ...] | None:
        if not state.is_over:
            return None
        owed = [len(hand) * state.multipliers[seat] for seat, hand in enumerate(state.hands)]
        if state.house.settlement == "pairwise":
            return tuple(sum(other - own for other in owed) for own in owed)
        return tuple(-own or sum(owed) for own in owed)
