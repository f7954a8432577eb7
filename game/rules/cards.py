"""Playing cards, their notation (`3d`, `Ts`, `BJ`, `RJ`), and how views show moves."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TypeAlias

from game.rules.interface import Seat
from game.rules.notation import tidy
from game.rules.refusal import IllegalMove, gettext_noop

Card: TypeAlias = str

RANKS = "3456789TJQKA2"
SUITS = "dchs"
JOKERS = ("BJ", "RJ")
SUITED = tuple(rank + suit for rank in RANKS for suit in SUITS)
DECK = SUITED + JOKERS

_ORDER = {card: index for index, card in enumerate(DECK)}
_SUIT_SYMBOLS = str.maketrans("♦♢♣♧♥♡♠♤", "ddcchhss")
_SPELLINGS = {
    **{card.lower(): card for card in DECK},
    **{card.lower()[::-1]: card for card in SUITED},
    "小王": "BJ",
    "大王": "RJ",
}
_TWO_CHARACTERS = re.compile("..?")


@dataclass(frozen=True, slots=True)
class Pass:
    def __str__(self) -> str:
        return "pass"


def sort_cards(cards: Iterable[Card]) -> tuple[Card, ...]:
    return tuple(sorted(cards, key=_ORDER.__getitem__))


def read_cards(text: str) -> tuple[Card, ...]:
    """Parse cards as people type them. Return them sorted, repeats included."""
    cards = []
    for word in tidy(text).split():
        spellings = _TWO_CHARACTERS.findall(word.replace("10", "t").translate(_SUIT_SYMBOLS))
        if not all(spelling in _SPELLINGS for spelling in spellings):
            raise IllegalMove(
                "unreadable_move", gettext_noop("“%(text)s” is not a card"), text=word[:20]
            )
        cards += [_SPELLINGS[spelling] for spelling in spellings]
    return sort_cards(cards)


def read_play(text: str) -> tuple[Card, ...]:
    """Parse one or more cards with no repeats, or raise IllegalMove."""
    cards = read_cards(text)
    if not cards:
        raise IllegalMove("unreadable_move", gettext_noop("the move is empty"))
    if len(set(cards)) < len(cards):
        raise IllegalMove("unreadable_move", gettext_noop("the same card is named twice"))
    return cards


def remove_cards(hand: tuple[Card, ...], cards: tuple[Card, ...]) -> tuple[Card, ...]:
    """Return the hand without `cards`, or raise IllegalMove if it lacks any of them."""
    if not set(cards) <= set(hand):
        # The message names no card, since a frame may only name cards that its reader has seen.
        raise IllegalMove("not_in_hand", gettext_noop("the hand does not hold all of those cards"))
    return tuple(card for card in hand if card not in cards)


@dataclass(frozen=True, slots=True)
class ShownMove:
    move: str
    kind: str


@dataclass(frozen=True, slots=True)
class ShownLead:
    seat: Seat
    cards: tuple[Card, ...]
    move: str
