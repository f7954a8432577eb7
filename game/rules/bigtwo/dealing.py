"""Making a set-up, and checking one that a record holds."""

from game.rules import piles
from game.rules.bigtwo.house_rules import HouseRules
from game.rules.bigtwo.state import State
from game.rules.cards import SUITED, sort_cards
from game.rules.interface import RandomSource, Seat, Setup, replace_at
from game.rules.refusal import BadSetup, gettext_noop


def _hand_size(house: HouseRules) -> int:
    return 13 if house.players == 4 else 17


def deal(house: HouseRules, chance: RandomSource, last_winner: Seat | None) -> Setup:
    dealt = piles.cut(chance.shuffled(SUITED), _hand_size(house))
    setup: dict[str, object] = {"hands": dealt[: house.players]}
    if house.players == 3:
        setup["spare"] = dealt[3]
    if house.winner_leads and last_winner is not None:
        setup["leader"] = last_winner
    return setup


def start(house: HouseRules, setup: Setup) -> State:
    hands = piles.read_hands(setup, house.players, _hand_size(house))
    spare = piles.read_pile("spare", setup.get("spare"), 1) if house.players == 3 else ()
    piles.check_piles((*hands, spare), SUITED)
    lowest = min(range(house.players), key=lambda seat: SUITED.index(hands[seat][0]))
    hands = replace_at(hands, lowest, sort_cards(hands[lowest] + spare))
    nothing_yet = (None,) * house.players
    if setup.get("leader") is None:
        return State(house, hands, lowest, hands[lowest][0], nothing_yet)
    if not house.winner_leads:
        raise BadSetup("bad_setup", gettext_noop("a “leader” needs the option “winner_leads”"))
    return State(house, hands, piles.read_seat(setup, "leader", house.players), None, nothing_yet)
