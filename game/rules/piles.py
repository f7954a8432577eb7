"""Dealing cards into piles, and checking the piles that a record holds."""

from collections import Counter
from collections.abc import Iterable, Sequence

from game.rules.cards import Card, read_cards, sort_cards
from game.rules.interface import Seat, Setup
from game.rules.refusal import BadSetup, IllegalMove, gettext_noop


def cut(deck: Sequence[Card], size: int) -> list[str]:
    """The last pile holds what is left over."""
    return [" ".join(sort_cards(deck[top : top + size])) for top in range(0, len(deck), size)]


def read_hands(setup: Setup, seats: int, size: int) -> tuple[tuple[Card, ...], ...]:
    written = setup.get("hands")
    if not isinstance(written, list) or len(written) != seats:
        raise BadSetup(
            "bad_setup", gettext_noop("the set-up needs a list of %(count)d hands"), count=seats
        )
    return tuple(read_pile(f"hands[{seat}]", hand, size) for seat, hand in enumerate(written))


def read_pile(name: str, text: object, size: int) -> tuple[Card, ...]:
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


def read_seat(setup: Setup, name: str, seats: int) -> Seat:
    seat = setup.get(name)
    if type(seat) is not int or seat not in range(seats):
        raise BadSetup(
            "bad_setup",
            gettext_noop("the set-up's “%(field)s” must be a seat from 0 to %(last)d"),
            field=name,
            last=seats - 1,
        )
    return seat


def check_piles(piles: Iterable[tuple[Card, ...]], deck: Sequence[Card]) -> None:
    for card, times in Counter(card for pile in piles for card in pile).items():
        if times > 1:
            raise BadSetup("bad_setup", gettext_noop("%(card)s is dealt twice"), card=card)
        if card not in deck:
            raise BadSetup("bad_setup", gettext_noop("this game's deck has no %(card)s"), card=card)
