"""The part of a Big Two match that one seat, or a watcher, may see."""

from dataclasses import dataclass
from itertools import islice

from game.rules.bigtwo import gameplay
from game.rules.bigtwo.combinations import Play
from game.rules.bigtwo.house_rules import HouseRules
from game.rules.bigtwo.state import Cards, State
from game.rules.cards import Card, Pass, ShownLead, ShownMove
from game.rules.interface import Seat


@dataclass(frozen=True, slots=True)
class View:
    seat: Seat | None
    house: HouseRules
    hand: tuple[Card, ...]
    counts: tuple[int, ...]
    lead: ShownLead | None
    latest: tuple[ShownMove | None, ...]
    played: tuple[Card, ...]
    opening_card: Card | None
    """Shown only to the seat that holds it."""
    must_guard: bool
    calls: tuple[str, ...]
    can_play: bool
    hands: tuple[tuple[Card, ...], ...] | None
    multipliers: tuple[int, ...] | None


def build_view(state: State, seat: Seat | None) -> View:
    on_turn = seat == state.turn and not state.is_over
    first_moves = list(islice(gameplay.legal_moves(state), 2)) if on_turn else []
    lead = None
    if state.lead:
        leader, play = state.lead
        lead = ShownLead(leader, play.cards, " ".join(play.cards))
    return View(
        seat=seat,
        house=state.house,
        hand=() if seat is None else state.hands[seat],
        counts=tuple(map(len, state.hands)),
        lead=lead,
        latest=tuple(_show_move(move) if move else None for move in state.latest),
        played=state.played,
        opening_card=state.opening_card if on_turn else None,
        must_guard=on_turn and state.must_guard,
        calls=("pass",) if Pass() in first_moves else (),
        can_play=any(isinstance(move, Cards) for move in first_moves),
        hands=state.hands if state.is_over else None,
        multipliers=state.multipliers if state.is_over else None,
    )


def _show_move(move: Play | Pass) -> ShownMove:
    if isinstance(move, Pass):
        return ShownMove("pass", "pass")
    return ShownMove(" ".join(move.cards), move.kind.name.lower())
