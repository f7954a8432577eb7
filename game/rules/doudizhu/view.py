"""What one seat, or a watcher, may see. Nothing is here unless it is put here on purpose."""

from dataclasses import dataclass
from functools import lru_cache

from game.rules.cards import Card, ShownLead, ShownMove
from game.rules.doudizhu import scoring, turns
from game.rules.doudizhu.moves import Cards, Move, describe
from game.rules.doudizhu.ranks import RANK_NAMES
from game.rules.doudizhu.state import Stage, State
from game.rules.interface import Seat


@dataclass(frozen=True, slots=True)
class View:
    seat: Seat | None
    bidding: str
    stage: Stage
    hand: tuple[Card, ...]
    counts: tuple[int, ...]
    kitty: tuple[Card, ...] | None
    landlord: Seat | None
    wild: str | None
    factors: tuple[int, ...]
    open_hand: tuple[Card, ...] | None
    """The landlord's cards, once shown."""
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
    landlord, lead = state.landlord, state.lead
    return View(
        seat=seat,
        bidding=state.house.bidding,
        stage=state.stage,
        hand=() if seat is None else state.hands[seat],
        counts=tuple(map(len, state.hands)),
        kitty=None if landlord is None else state.kitty,
        landlord=landlord,
        wild=None if landlord is None or state.wild is None else RANK_NAMES[state.wild],
        factors=state.factors,
        open_hand=state.hands[landlord] if landlord is not None and state.shown else None,
        lead=ShownLead(lead.seat, lead.move.cards, str(lead.move)) if lead else None,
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


@lru_cache(maxsize=4096)
def _shown(move: Move | None) -> ShownMove | None:
    """A move stays in every reader's view for a whole round."""
    return ShownMove(str(move), describe(move).kind) if move else None


def _choices(state: State) -> tuple[tuple[str, ...], bool]:
    calls: list[str] = []
    for move in turns.legal_moves(state):
        if isinstance(move, Cards):
            return tuple(calls), True
        calls.append(str(move))
    return tuple(calls), False
