"""What one seat, or a watcher, may see. Nothing is here unless it is put here on purpose."""

from dataclasses import dataclass

from game.rules.cards import Card
from game.rules.doudizhu import bidding, scoring, shedding
from game.rules.doudizhu.moves import Cards, Move, describe
from game.rules.doudizhu.state import Stage, State
from game.rules.interface import Seat


@dataclass(frozen=True, slots=True)
class ShownMove:
    move: str
    kind: str


@dataclass(frozen=True, slots=True)
class ShownLead:
    seat: Seat
    cards: tuple[Card, ...]


@dataclass(frozen=True, slots=True)
class View:
    seat: Seat | None
    stage: Stage
    hand: tuple[Card, ...]
    counts: tuple[int, ...]
    kitty: tuple[Card, ...] | None
    landlord: Seat | None
    lead: ShownLead | None
    latest: tuple[ShownMove | None, ...]
    played: tuple[Card, ...]
    bid: int
    bombs: int
    rockets: int
    spring: bool
    unit: int
    calls: tuple[str, ...]
    """The moves without cards that are open to this seat now."""
    can_play: bool
    hands: tuple[tuple[Card, ...], ...] | None
    """Every hand, once the match is over."""


def view(state: State, seat: Seat | None) -> View:
    calls, can_play = _choices(state) if seat == state.turn else ((), False)
    return View(
        seat=seat,
        stage=state.stage,
        hand=() if seat is None else state.hands[seat],
        counts=tuple(map(len, state.hands)),
        kitty=None if state.landlord is None else state.kitty,
        landlord=state.landlord,
        lead=ShownLead(state.lead.seat, state.lead.cards) if state.lead else None,
        latest=tuple(map(_shown, state.latest)),
        played=state.played,
        bid=state.bid,
        bombs=state.bombs,
        rockets=state.rockets,
        spring=scoring.is_spring(state),
        unit=scoring.unit(state),
        calls=calls,
        can_play=can_play,
        hands=state.hands if state.stage == "over" else None,
    )


def _shown(move: Move | None) -> ShownMove | None:
    return ShownMove(str(move), describe(move).kind) if move else None


def _choices(state: State) -> tuple[tuple[str, ...], bool]:
    match state.stage:
        case "bidding":
            return tuple(map(str, bidding.legal_moves(state))), False
        case "playing":
            can_play = any(isinstance(move, Cards) for move in shedding.legal_moves(state))
            return ("pass",) if state.lead else (), can_play
        case "over":
            return (), False
