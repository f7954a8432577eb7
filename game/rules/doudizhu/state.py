"""A Dou Dizhu match at one moment, with every card known."""

from dataclasses import dataclass
from typing import Literal

from game.rules.cards import Card
from game.rules.doudizhu.moves import Cards, Move
from game.rules.doudizhu.plays import Play
from game.rules.doudizhu.ranks import Rank
from game.rules.interface import Seat

SEATS = 3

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
    """The play that stands to be beaten."""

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


KITTY_SIZE = 3
