"""A Dou Dizhu match at one moment, with every card known."""

from dataclasses import dataclass
from typing import Literal

from game.rules.cards import Card
from game.rules.doudizhu.moves import Move
from game.rules.doudizhu.plays import Play
from game.rules.interface import Seat

SEATS = 3

Stage = Literal["bidding", "playing", "over"]


@dataclass(frozen=True, slots=True)
class Lead:
    """The play that stands to be beaten."""

    seat: Seat
    play: Play
    cards: tuple[Card, ...]


@dataclass(frozen=True, slots=True)
class State:
    hands: tuple[tuple[Card, ...], ...]
    kitty: tuple[Card, ...]
    first: Seat
    turn: Seat
    stage: Stage = "bidding"
    bid: int = 0
    bidder: Seat | None = None
    lead: Lead | None = None
    latest: tuple[Move | None, ...] = (None,) * SEATS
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
