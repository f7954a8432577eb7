"""Split a deck into hands, and read and validate the hands in a record's set-up."""

from collections import Counter
from collections.abc import Iterable, Sequence

from game.rules.cards import Card, read_cards, sort_cards
from game.rules.interface import Seat, Setup
from game.rules.refusal import BadSetup, IllegalMove, gettext_noop


def split_deck(deck: Sequence[Card], size: int) -> list[str]:
    """Return sorted piles of `size` cards, as text. The last holds what is left over."""
    return [" ".join(sort_cards(deck[top : top + size])) for top in range(0, len(deck), size)]


def read_hands(setup: Setup, seats: int, size: int) -> tuple[tuple[Card, ...], ...]:
    hands = setup.get("hands")
    if not isinstance(hands, list) or len(hands) != seats:
        message = gettext_noop("the set-up needs a list of %(count)d hands")
        raise BadSetup("bad_setup", message, count=seats)
    return tuple(read_pile(f"hands[{seat}]", hand, size) for seat, hand in enumerate(hands))


def read_pile(name: str, text: object, size: int) -> tuple[Card, ...]:
    if not isinstance(text, str):
        message = gettext_noop("the set-up's “%(pile)s” must be cards in one string")
        raise BadSetup("bad_setup", message, pile=name)
    try:
        cards = read_cards(text)
    except IllegalMove as error:
        raise BadSetup("bad_setup", error.template, **error.values) from None
    if len(cards) != size:
        message = gettext_noop("the set-up's “%(pile)s” has %(count)d cards and needs %(size)d")
        raise BadSetup("bad_setup", message, pile=name, count=len(cards), size=size)
    return cards


def read_seat(setup: Setup, name: str, seats: int) -> Seat:
    seat = setup.get(name)
    if type(seat) is not int or seat not in range(seats):
        message = gettext_noop("the set-up's “%(field)s” must be a seat from 0 to %(last)d")
        raise BadSetup("bad_setup", message, field=name, last=seats - 1)
    return seat


def validate_piles(piles: Iterable[tuple[Card, ...]], deck: Sequence[Card]) -> None:
    for card, count in Counter(card for pile in piles for card in pile).items():
        if count > 1:
            raise BadSetup("bad_setup", gettext_noop("%(card)s is dealt twice"), card=card)
        if card not in deck:
            raise BadSetup("bad_setup", gettext_noop("this game's deck has no %(card)s"), card=card)
