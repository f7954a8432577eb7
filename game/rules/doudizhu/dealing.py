"""Making a set-up, and checking one that a record holds."""

from collections import Counter

from game.rules.cards import DECK, Card, in_order, read_cards
from game.rules.doudizhu.state import SEATS, State
from game.rules.interface import Chance, Setup
from game.rules.refusal import BadSetup, IllegalMove, gettext_noop

HAND_SIZE = 17
KITTY_SIZE = 3


def deal(chance: Chance) -> Setup:
    deck = chance.shuffled(DECK)
    *hands, kitty = (
        " ".join(in_order(deck[top : top + HAND_SIZE])) for top in range(0, len(deck), HAND_SIZE)
    )
    return {"hands": hands, "kitty": kitty, "first": chance.number("first", SEATS)}


def start(setup: Setup) -> State:
    written_hands, first = setup.get("hands"), setup.get("first")
    if not isinstance(written_hands, list) or len(written_hands) != SEATS:
        raise BadSetup("bad_setup", gettext_noop("the set-up needs a list of three hands"))
    if type(first) is not int or first not in range(SEATS):
        raise BadSetup("bad_setup", gettext_noop("the set-up's “first” must be 0, 1 or 2"))
    hands = tuple(
        _read_pile(f"hands[{seat}]", hand, HAND_SIZE) for seat, hand in enumerate(written_hands)
    )
    kitty = _read_pile("kitty", setup.get("kitty"), KITTY_SIZE)
    [(card, times)] = Counter(card for pile in (*hands, kitty) for card in pile).most_common(1)
    if times > 1:
        raise BadSetup("bad_setup", gettext_noop("%(card)s is dealt twice"), card=card)
    return State(hands, kitty, first, turn=first)


def _read_pile(name: str, text: object, size: int) -> tuple[Card, ...]:
    if not isinstance(text, str):
        raise BadSetup(
            "bad_setup",
            gettext_noop("the set-up's “%(pile)s” must be cards in one string"),
            pile=name,
        )
    try:
        cards = read_cards(text)
    except IllegalMove as unreadable:
        raise BadSetup("bad_setup", unreadable.template, **unreadable.values) from None
    if len(cards) != size:
        raise BadSetup(
            "bad_setup",
            gettext_noop("the set-up's “%(pile)s” has %(count)d cards and needs %(size)d"),
            pile=name,
            count=len(cards),
            size=size,
        )
    return cards
