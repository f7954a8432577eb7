"""Finds the cheapest way to split a hand into plays.

A hand's cost is roughly the number of leads that it must still win in order to go out. A low single
costs about one. A card that wins the lead back has a negative cost.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from game.rules.doudizhu.combinations import MIN_CHAIN_LENGTH, ROCKET, Play, recognise_play
from game.rules.doudizhu.ranks import ACE, BLACK_JOKER, TWO, Rank, RankCounts, count_by_rank

# By the size of the set, then by rank from 3 up. Retrain the network after changing these.
SET_COST = {
    1: (1.3, 1.25, 1.2, 1.15, 1.1, 1.05, 1.0, 0.9, 0.8, 0.7, 0.55, 0.3, -0.4, -0.7, -1.0),
    2: (1.25, 1.2, 1.15, 1.1, 1.0, 0.9, 0.8, 0.7, 0.55, 0.4, 0.15, -0.2, -1.0),
    3: (0.9, 0.85, 0.8, 0.75, 0.7, 0.6, 0.5, 0.4, 0.3, 0.15, 0.0, -0.3, -1.2),
    4: (-1.2,) * 12 + (-1.9,),
}
_ROCKET_COST = -1.9


@dataclass(frozen=True, slots=True)
class Group:
    """A set or a chain, before it is given kickers."""

    low: Rank
    width: int
    length: int = 1

    @property
    def ranks(self) -> tuple[Rank, ...]:
        return tuple(sorted([*range(self.low, self.low + self.length)] * self.width))

    @property
    def cost(self) -> float:
        if self.length == 1:
            return SET_COST[self.width][self.low]
        if self.low == BLACK_JOKER:
            return _ROCKET_COST
        return 0.8 - 0.04 * (self.low + self.length) - 0.02 * self.width * self.length


@dataclass(frozen=True, slots=True)
class Split:
    cost: float
    plays: tuple[Play, ...]


def remove_ranks(hand: RankCounts, ranks: tuple[Rank, ...]) -> RankCounts:
    return tuple(held - taken for held, taken in zip(hand, count_by_rank(ranks), strict=True))


@lru_cache(maxsize=20_000)
def find_best_split(hand: RankCounts) -> Split:
    cost, parts = min(map(_attach_kickers, _list_groupings(hand)), key=lambda option: option[0])
    plays = (recognise_play(tuple(sorted(ranks))) for ranks in parts)
    return Split(cost, tuple(play for play in plays if play))


def _list_groupings(hand: RankCounts, previous: Group | None = None) -> Iterator[tuple[Group, ...]]:
    """Yield every choice of chains, with the other cards as sets. `previous` prevents repeats."""
    yield _list_sets(hand)
    for chain in _list_chains(hand):
        if previous is None or (chain.low, chain.width) >= (previous.low, previous.width):
            for rest in _list_groupings(remove_ranks(hand, chain.ranks), chain):
                yield (chain, *rest)


def _list_chains(hand: RankCounts) -> Iterator[Group]:
    for width, shortest in MIN_CHAIN_LENGTH.items():
        for low in range(ACE):
            length = 0
            while low + length <= ACE and hand[low + length] >= width:
                length += 1
                if length >= shortest:
                    yield Group(low, width, length)


def _list_sets(hand: RankCounts) -> tuple[Group, ...]:
    sets = tuple(Group(rank, count) for rank, count in enumerate(hand) if count)
    if all(hand[joker] for joker in ROCKET.ranks):
        return (*sets[:-2], Group(BLACK_JOKER, 1, 2))
    return sets


def _attach_kickers(groups: tuple[Group, ...]) -> tuple[float, list[tuple[Rank, ...]]]:
    """Give each triple or airplane the costliest singles or pairs. Return the cost and plays."""
    carriers = sorted((g for g in groups if g.width == 3), key=lambda g: (-g.length, g.low))
    others = [group for group in groups if group.width != 3]
    parts = []
    for carrier in carriers:
        ranks = carrier.ranks
        for kicker in _choose_kickers(carrier, others):
            others.remove(kicker)
            ranks += kicker.ranks
        parts.append(ranks)
    cost = sum(group.cost for group in (*carriers, *others))
    return cost, parts + [group.ranks for group in others]


def _choose_kickers(carrier: Group, others: list[Group]) -> list[Group]:
    body = range(carrier.low, carrier.low + carrier.length)
    spare = [g for g in others if g.length == 1 and g.low < TWO and g.low not in body]
    choices = [[g for g in spare if g.width == width][: carrier.length] for width in (1, 2)]
    complete = [choice for choice in choices if len(choice) == carrier.length]
    return max([[], *complete], key=lambda choice: sum(kicker.cost for kicker in choice))
