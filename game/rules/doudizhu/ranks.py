"""Dou Dizhu's ranks as numbers, from 0 for a three to 14 for the red joker. Suits are ignored."""

from collections import Counter
from collections.abc import Iterable
from typing import TypeAlias

from game.rules.cards import JOKERS, RANKS, SUITED, Card

Rank: TypeAlias = int
RankCounts: TypeAlias = tuple[int, ...]
"""How many cards there are of each rank."""

RANK_NAMES = (*RANKS, *JOKERS)
ACE, TWO, BLACK_JOKER, RED_JOKER = 11, 12, 13, 14

RANK_OF: dict[Card, Rank] = {
    **{card: RANKS.index(card[0]) for card in SUITED},
    "BJ": BLACK_JOKER,
    "RJ": RED_JOKER,
}


def get_ranks(cards: Iterable[Card]) -> tuple[Rank, ...]:
    return tuple(sorted(RANK_OF[card] for card in cards))


def count_by_rank(ranks: Iterable[Rank]) -> RankCounts:
    counts = [0] * len(RANK_NAMES)
    for rank in ranks:
        counts[rank] += 1
    return tuple(counts)


def pick_cards(hand: Iterable[Card], ranks: Iterable[Rank]) -> tuple[Card, ...]:
    """Return the first cards in `hand` that have these ranks."""
    wanted = Counter(ranks)
    picked = []
    for card in hand:
        if wanted[RANK_OF[card]]:
            wanted[RANK_OF[card]] -= 1
            picked.append(card)
    return tuple(picked)
