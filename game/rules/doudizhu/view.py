"""The part of a Dou Dizhu match that one seat, or a watcher, may see."""

from dataclasses import dataclass
from functools import lru_cache

from game.rules.cards import Card, ShownLead, ShownMove
from game.rules.doudizhu import gameplay
from game.rules.doudizhu.moves import Cards, Move, describe_move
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
    """This seat's legal moves that need no cards, such as a pass or a bid."""
    can_play: bool
    hands: tuple[tuple[Card, ...], ...] | None
    """Every hand, once the match is over."""


def build_view(state: State, seat: Seat | None) -> View:
    calls, can_play = _get_choices(state) if seat == state.turn else ((), False)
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
        latest=tuple(map(_show_move, state.latest)),
        played=state.played,
        bid=state.bid,
        bombs=state.bombs,
        rockets=state.rockets,
        spring=state.is_spring,
        unit=state.unit,
        calls=calls,
        can_play=can_play,
        hands=state.hands if state.stage == "over" else None,
    )


@lru_cache(maxsize=4096)
def _show_move(move: Move | None) -> ShownMove | None:
    """Describe a move for a view. Cached, since it is in every seat's view for a whole round."""
    return ShownMove(str(move), describe_move(move).kind) if move else None


def _get_choices(state: State) -> tuple[tuple[str, ...], bool]:
    """Return the legal moves that need no cards, and whether any cards can be played."""
    calls: list[str] = []
    for move in gameplay.legal_moves(state):
        if isinstance(move, Cards):
            return tuple(calls), True
        calls.append(str(move))
    return tuple(calls), False
