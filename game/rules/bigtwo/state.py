"""The full state of a Big Two match, hidden cards included, and its moves."""

from dataclasses import dataclass
from typing import TypeAlias

from game.rules.bigtwo.combinations import Play
from game.rules.bigtwo.house_rules import HouseRules
from game.rules.cards import Card, Pass
from game.rules.interface import Seat


@dataclass(frozen=True, slots=True)
class Cards:
    cards: tuple[Card, ...]

    def __str__(self) -> str:
        return " ".join(self.cards)


Move: TypeAlias = Pass | Cards


def get_multiplier(cards_left: int, has_played: bool) -> int:
    """Return what a seat pays for each card that it has left."""
    return 4 if not has_played else 3 if cards_left >= 10 else 2 if cards_left >= 8 else 1


@dataclass(frozen=True, slots=True)
class State:
    house: HouseRules
    hands: tuple[tuple[Card, ...], ...]
    turn: Seat
    opening_card: Card | None
    """The card that the first play must contain. None after that play."""
    latest: tuple[Play | Pass | None, ...]
    """Each seat's most recent move."""
    lead: tuple[Seat, Play] | None = None
    passed: frozenset[Seat] = frozenset()
    has_played: frozenset[Seat] = frozenset()
    played: tuple[Card, ...] = ()

    @property
    def is_over(self) -> bool:
        return not all(self.hands)

    @property
    def multipliers(self) -> tuple[int, ...]:
        return tuple(
            get_multiplier(len(hand), seat in self.has_played)
            for seat, hand in enumerate(self.hands)
        )

    @property
    def must_guard(self) -> bool:
        next_hand = self.hands[(self.turn + 1) % len(self.hands)]
        return self.house.guard_last_card and len(next_hand) == 1
