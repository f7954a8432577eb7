"""A Big Two player that keeps its five-card plays and pairs whole, and sheds low cards first."""

from functools import lru_cache
from random import Random

from game.rules.bigtwo import gameplay
from game.rules.bigtwo.combinations import list_plays, require_play
from game.rules.bigtwo.house_rules import HouseRules
from game.rules.bigtwo.state import Cards, State
from game.rules.bigtwo.view import View
from game.rules.cards import RANKS, SUITED, Card

_FEW_CARDS = 4
_MISTAKE_RATE = 0.5
_MAX_FIVES_TRIED = 6
"""A long suit makes hundreds of five-card plays. Only the lowest are worth considering."""


def rank_moves(view: View, rng: Random) -> list[str]:
    assert view.seat is not None
    others = [count for seat, count in enumerate(view.counts) if seat != view.seat]

    def get_cost(move: Cards) -> float:
        rest = tuple(card for card in view.hand if card not in move.cards)
        if not rest:
            return -100
        height = SUITED.index(move.cards[-1]) / len(SUITED)
        if len(move.cards) in others and len(move.cards) <= 2:
            return 10 - height  # Someone may go out on this: avoid it, or play high.
        return _estimate_cost(rest, view.house) + 0.3 * height - 0.1 * len(move.cards)

    legal = [move for move in gameplay.legal_moves(_build_state(view)) if isinstance(move, Cards)]
    ranked = sorted(legal, key=get_cost)
    texts = [str(move) for move in ranked]
    is_safe = min(others) > _FEW_CARDS and len(view.hand) > _FEW_CARDS
    if ranked and is_safe and get_cost(ranked[0]) > _estimate_cost(view.hand, view.house) + 0.9:
        return [*view.calls, *texts]
    return [*texts, *view.calls]


def rank_moves_as_beginner(view: View, rng: Random) -> list[str]:
    """Rank moves, but often put the lowest card or pair first, whatever that breaks up."""
    moves = rank_moves(view, rng)
    plays = [move for move in moves if move not in view.calls]
    if plays and len(plays[0].split()) < len(view.hand) and rng.random() < _MISTAKE_RATE:
        lowest = min(plays, key=lambda move: SUITED.index(move.split()[-1]))
        moves.insert(0, moves.pop(moves.index(lowest)))
    return moves


def _build_state(view: View) -> State:
    """Build a state with placeholder cards in the other hands, as only their sizes matter."""
    assert view.seat is not None
    hands = [view.hand if s == view.seat else SUITED[:n] for s, n in enumerate(view.counts)]
    lead = (view.lead.seat, require_play(view.lead.cards, view.house)) if view.lead else None
    return State(view.house, tuple(hands), view.seat, view.opening_card, (), lead)


@lru_cache(maxsize=50_000)
def _estimate_cost(hand: tuple[Card, ...], house: HouseRules) -> float:
    """Estimate how many leads the hand must still win. A high card wins one back."""
    as_sets = sum(1.2 - 1.6 * (RANKS.index(rank) / 12) ** 3 for rank in {card[0] for card in hand})
    with_a_five = (
        0.5 + _estimate_cost(tuple(card for card in hand if card not in five.cards), house)
        for five in (list_plays(hand, 5, house)[:_MAX_FIVES_TRIED] if len(hand) >= 5 else [])
    )
    return min([as_sets, *with_a_five])
