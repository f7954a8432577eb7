"""Making a set-up, and checking one that a record holds."""

from typing import Any

from game.rules import piles
from game.rules.cards import DECK, RANKS
from game.rules.doudizhu.moves import read_rank
from game.rules.doudizhu.ranks import Rank
from game.rules.doudizhu.state import KITTY_SIZE, SEATS, HouseRules, State
from game.rules.interface import RandomSource, Setup
from game.rules.options import Options
from game.rules.refusal import BadSetup, gettext_noop

HAND_SIZE = 17


def deal(options: Options, chance: RandomSource) -> Setup:
    *hands, kitty = piles.cut(chance.shuffled(DECK), HAND_SIZE)
    setup = {"hands": hands, "kitty": kitty, "first": chance.number("first", SEATS)}
    if options["wild"]:
        setup["wild"] = RANKS[chance.number("wild", len(RANKS))]
    return setup


def start(options: Options, setup: Setup) -> State:
    chosen: dict[str, Any] = dict(options)
    house = HouseRules(**chosen)
    hands = piles.read_hands(setup, SEATS, HAND_SIZE)
    kitty = piles.read_pile("kitty", setup.get("kitty"), KITTY_SIZE)
    piles.check_piles((*hands, kitty), DECK)
    first = piles.read_seat(setup, "first", SEATS)
    return State(house, hands, kitty, first, _read_wild(house, setup.get("wild")), turn=first)


def _read_wild(house: HouseRules, written: object) -> Rank | None:
    rank = read_rank(str(written)) if isinstance(written, str | int) else None
    if (rank is None) if house.wild else (written is not None):
        raise BadSetup(
            "bad_setup",
            gettext_noop(
                "the option “wild” and a “wild” rank from 3 to 2 in the set-up go together"
            ),
        )
    return rank
