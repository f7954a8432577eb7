"""The plays of a hand that may hold wild cards."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations

from game.rules.cards import Card, in_order
from game.rules.doudizhu.generation import kicker_choices, shapes_to_try
from game.rules.doudizhu.moves import Cards
from game.rules.doudizhu.plays import ROCKET, Play, Shape
from game.rules.doudizhu.ranks import RANK_OF, TWO, Rank, pick, ranks_of


class WildHand:
    def __init__(self, hand: Sequence[Card], wild: Rank) -> None:
        self._wild = wild
        self._wilds = [card for card in hand if RANK_OF[card] == wild]
        self._naturals = [card for card in hand if RANK_OF[card] != wild]
        self._held = Counter(ranks_of(self._naturals))

    def moves(self, to_beat: Play | None, thrifty: bool = False, size: int = 0) -> Iterator[Cards]:
        """`thrifty` uses a wild card only where a natural one is lacking. `size` 0 is any size."""
        for shape in shapes_to_try(to_beat):
            if size in (0, shape.size):
                for ranks in self._readings(shape):
                    for move in self._fillings(ranks, thrifty):
                        if to_beat is None or move.as_play(self._wild).beats(to_beat):
                            yield move
        if all(self._held[joker] for joker in ROCKET.ranks) and size in (0, 2):
            yield Cards(pick(self._naturals, ROCKET.ranks))

    def _readings(self, shape: Shape) -> Iterator[Counter[Rank]]:
        for body in shape.bodies(self._at_best(len(self._wilds))):
            ranks = Counter(dict.fromkeys(body, shape.width))
            left = len(self._wilds) - (ranks - self._held).total()
            if left >= 0:
                for kickers in kicker_choices(shape, body, self._at_best(left)):
                    yield ranks + Counter(kickers)

    def _at_best(self, wilds: int) -> Counter[Rank]:
        return self._held + Counter(dict.fromkeys(range(TWO + 1), wilds))

    def _fillings(self, ranks: Counter[Rank], thrifty: bool) -> Iterator[Cards]:
        lacking = ranks - self._held
        spare = len(self._wilds) - lacking.total()
        replaceable = sorted(rank for rank in (ranks - lacking).elements() if rank <= TWO)
        for count in range((min(spare, 0) if thrifty else spare) + 1):
            for replaced in dict.fromkeys(combinations(replaceable, count)):
                by_wilds = lacking + Counter(replaced)
                pairs = list(zip(self._wilds, sorted(by_wilds.elements()), strict=False))
                naturals = pick(self._naturals, (ranks - by_wilds).elements())
                stand_ins = frozenset(pair for pair in pairs if pair[1] != self._wild)
                if naturals or not stand_ins:
                    yield Cards(in_order([*naturals, *dict(pairs)]), stand_ins)
