"""A Big Two player that keeps its five-card plays and pairs whole, and sheds low cards first."""

from functools import lru_cache
from random import Random

from game.rules.bigtwo import gameplay
from game.rules.bigtwo.house_rules import HouseRules
from game.rules.bigtwo.plays import list_plays, require_play
from game.rules.bigtwo.state import Cards, State
from game.rules.bigtwo.view import View
from game.rules.cards import RANKS, SUITED, Card

_FEW_CARDS = 4
_SLIPS = 0.5
_FIVES_TRIED = 6
"""A long suit makes hundreds, and the lowest are the ones worth shedding."""


def rank_moves(view: View, dice: Random) -> list[str]:
    assert view.seat is not None
    others = [count for seat, count in enumerate(view.counts) if seat != view.seat]

    def cost(move: Cards) -> float:
        rest = tuple(card for card in view.hand if card not in move.cards)
        if not rest:
            return -100
        height = SUITED.index(move.cards[-1]) / len(SUITED)
        if len(move.cards) in others and len(move.cards) <= 2:
            return 10 - height  # Someone may go out on this, so late and high.
        return _burden(rest, view.house) + 0.3 * height - 0.1 * len(move.cards)

    found = [move for move in gameplay.legal_moves(_as_known(view)) if isinstance(move, Cards)]
    ranked = sorted(found, key=cost)
    written = [str(move) for move in ranked]
    is_safe = min(others) > _FEW_CARDS and len(view.hand) > _FEW_CARDS
    if ranked and is_safe and cost(ranked[0]) > _burden(view.hand, view.house) + 0.9:
        return [*view.calls, *written]
    return [*written, *view.calls]


def rank_moves_loosely(view: View, dice: Random) -> list[str]:
    """As a beginner: it often plays its lowest card or pair, whatever that breaks up."""
    moves = rank_moves(view, dice)
    plays = [move for move in moves if move not in view.calls]
    if plays and len(plays[0].split()) < len(view.hand) and dice.random() < _SLIPS:
        lowest = min(plays, key=lambda move: SUITED.index(move.split()[-1]))
        moves.insert(0, moves.pop(moves.index(lowest)))
    return moves


def _as_known(view: View) -> State:
    """The rules need only the number of cards in other hands, so any cards will do for them."""
    assert view.seat is not None
    hands = [view.hand if s == view.seat else SUITED[:n] for s, n in enumerate(view.counts)]
    lead = (view.lead.seat, require_play(view.lead.cards, view.house)) if view.lead else None
    return State(view.house, tuple(hands), view.seat, view.opening_card, (), lead)


@lru_cache(maxsize=50_000)
def _burden(hand: tuple[Card, ...], house: HouseRules) -> float:
    """Roughly the leads that the hand must still win. A high card wins one back."""
    as_sets = sum(1.2 - 1.6 * (RANKS.index(rank) / 12) ** 3 for rank in {card[0] for card in hand})
    with_a_five = (
        0.5 + _burden(tuple(card for card in hand if card not in five.cards), house)
        for five in (list_plays(hand, 5, house)[:_FIVES_TRIED] if len(hand) >= 5 else [])
    )
    return min([as_sets, *with_a_five])
