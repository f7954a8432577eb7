"""Parts of a view that the card games share."""

from dataclasses import dataclass

from game.rules.cards import Card
from game.rules.interface import Seat


@dataclass(frozen=True, slots=True)
class ShownMove:
    move: str
    kind: str


@dataclass(frozen=True, slots=True)
class ShownLead:
    seat: Seat
    cards: tuple[Card, ...]
    move: str
