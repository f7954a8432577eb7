"""Playing cards and their notation: `3d`, `Ts`, `BJ`, `RJ`."""

import re
import unicodedata
from collections.abc import Iterable
from typing import TypeAlias

from game.rules.refusal import IllegalMove, gettext_noop

Card: TypeAlias = str

RANKS = "3456789TJQKA2"
SUITS = "dchs"
JOKERS = ("BJ", "RJ")
SUITED = tuple(rank + suit for rank in RANKS for suit in SUITS)
DECK = SUITED + JOKERS

_ORDER = {card: place for place, card in enumerate(DECK)}
_SUIT_SIGNS = str.maketrans("♦♢♣♧♥♡♠♤", "ddcchhss")
# U+FE0E and U+FE0F follow a suit sign that was picked from an emoji keyboard.
_PUNCTUATION = str.maketrans(",、", "  ", "\ufe0e\ufe0f\ufeff\u200b")
_SPELLINGS = {
    **{card.lower(): card for card in DECK},
    **{card.lower()[::-1]: card for card in SUITED},
    "小王": "BJ",
    "大王": "RJ",
}
_PAIR_OF_CHARACTERS = re.compile("..?")


def tidy(text: str) -> str:
    """Undo the ways in which people type: case, commas, full-width forms, extra spaces."""
    return " ".join(unicodedata.normalize("NFKC", text).translate(_PUNCTUATION).lower().split())


def in_order(cards: Iterable[Card]) -> tuple[Card, ...]:
    return tuple(sorted(cards, key=_ORDER.__getitem__))


def read_cards(text: str) -> tuple[Card, ...]:
    """Return the cards in rising order, repeats included."""
    cards = []
    for word in tidy(text).split():
        spellings = _PAIR_OF_CHARACTERS.findall(word.replace("10", "t").translate(_SUIT_SIGNS))
        if not all(spelling in _SPELLINGS for spelling in spellings):
            raise IllegalMove(
                "unreadable_move", gettext_noop("“%(text)s” is not a card"), text=word[:20]
            )
        cards += [_SPELLINGS[spelling] for spelling in spellings]
    return in_order(cards)
