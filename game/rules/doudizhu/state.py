"""The full state of a Dou Dizhu match, hidden cards included."""

from dataclasses import dataclass
from typing import Literal

from game.rules.cards import Card
from game.rules.doudizhu.combinations import Play
from game.rules.doudizhu.moves import Cards, Move
from game.rules.doudizhu.ranks import Rank
from game.rules.interface import Seat

SEATS = 3
HAND_SIZE = 17
KITTY_SIZE = 3

Stage = Literal["bidding", "doubling", "showing", "playing", "over"]


@dataclass(frozen=True, slots=True)
class HouseRules:
    bidding: Literal["points", "rob"]
    doubling: bool
    open_hand: bool
    wild: bool
    cap: int | None


@dataclass(frozen=True, slots=True)
class Lead:
    """The play that the next player must beat."""

    seat: Seat
    play: Play
    move: Cards


@dataclass(frozen=True, slots=True)
class State:
    house: HouseRules
    hands: tuple[tuple[Card, ...], ...]
    kitty: tuple[Card, ...]
    first: Seat
    wild: Rank | None
    turn: Seat
    stage: Stage = "bidding"
    bid: int = 0
    bidder: Seat | None = None
    caller: Seat | None = None
    factors: tuple[int, ...] = (1,) * SEATS
    shown: bool = False
    """Whether the landlord has shown the hand, under the option `open_hand`."""
    lead: Lead | None = None
    latest: tuple[Move | None, ...] = (None,) * SEATS
    """Each seat's most recent move."""
    played: tuple[Card, ...] = ()
    plays_made: tuple[int, ...] = (0,) * SEATS
    bombs: int = 0
    rockets: int = 0

    @property
    def landlord(self) -> Seat | None:
        return None if self.stage == "bidding" else self.bidder

    @property
    def next_seat(self) -> Seat:
        return (self.turn + 1) % SEATS

    @property
    def is_spring(self) -> bool:
        """Whether the landlord won before any peasant played, or lost after a single play."""
        if self.stage != "over" or self.landlord is None:
            return False
        own_plays = self.plays_made[self.landlord]
        return own_plays == (1 if self.hands[self.landlord] else sum(self.plays_made))

    @property
    def unit(self) -> int:
        """The bid, doubled for each bomb, rocket, spring and open hand, up to the cap."""
        uncapped = self.bid << (self.bombs + self.rockets + self.is_spring + self.shown)
        return min(uncapped, self.house.cap or uncapped)
