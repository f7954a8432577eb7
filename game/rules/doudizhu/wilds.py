"""Generate the plays of a hand that may hold wild cards."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations, islice

from game.rules.cards import Card, sort_cards
from game.rules.doudizhu.combinations import (
    BOMB,
    ROCKET,
    Play,
    Shape,
    generate_kickers,
    list_shapes,
)
from game.rules.doudizhu.moves import Cards
from game.rules.doudizhu.ranks import RANK_OF, TWO, Rank, get_ranks, pick_cards


class WildHand:
    def __init__(self, hand: Sequence[Card], wild: Rank) -> None:
        self._wild = wild
        self._wilds = [card for card in hand if RANK_OF[card] == wild]
        self._naturals = [card for card in hand if RANK_OF[card] != wild]
        self._held = Counter(get_ranks(self._naturals))

    def moves(self, to_beat: Play | None) -> Iterator[Cards]:
        for shape, body in self._generate_bodies(to_beat):
            yield from self._generate_with_body(shape, body, to_beat, fewest_wilds=False)
        yield from self._generate_rocket()

    def distinct_moves(self, to_beat: Play | None, size: int = 0) -> Iterator[Cards]:
        """Yield one move for each shape and rank, with the lowest kickers. Size 0 is any size."""
        for shape, body in self._generate_bodies(to_beat):
            if size in (0, shape.size):
                moves = self._generate_with_body(shape, body, to_beat, fewest_wilds=True)
                yield from islice(moves, 1)
        if size in (0, 2):
            yield from self._generate_rocket()

    def _generate_rocket(self) -> Iterator[Cards]:
        if all(self._held[joker] for joker in ROCKET.ranks):
            yield Cards(pick_cards(self._naturals, ROCKET.ranks))

    def _generate_bodies(self, to_beat: Play | None) -> Iterator[tuple[Shape, range]]:
        for shape in list_shapes(to_beat):
            for body in shape.find_bodies(self._get_counts_with_wilds(len(self._wilds))):
                # A bomb of lower rank may still win by its tier: see Play.power.
                if to_beat is None or shape == BOMB or body.start > to_beat.rank:
                    yield shape, body

    def _generate_with_body(
        self, shape: Shape, body: range, to_beat: Play | None, fewest_wilds: bool
    ) -> Iterator[Cards]:
        """Yield the moves with this body. `fewest_wilds` uses wilds only for missing cards."""
        ranks = Counter(dict.fromkeys(body, shape.width))
        left = len(self._wilds) - (ranks - self._held).total()
        if left < 0:
            return
        for kickers in generate_kickers(shape, body, self._get_counts_with_wilds(left)):
            for move in self._assign_wilds(ranks + Counter(kickers), fewest_wilds):
                if to_beat is None or move.as_play(self._wild).beats(to_beat):
                    yield move

    def _get_counts_with_wilds(self, wilds: int) -> Counter[Rank]:
        """Return the most cards of each rank that the hand can supply with this many wilds."""
        return self._held + Counter(dict.fromkeys(range(TWO + 1), wilds))

    def _assign_wilds(self, ranks: Counter[Rank], fewest_wilds: bool) -> Iterator[Cards]:
        """Yield each way to make these ranks from natural and wild cards."""
        missing = ranks - self._held
        spare = len(self._wilds) - missing.total()
        replaceable = sorted(rank for rank in (ranks - missing).elements() if rank <= TWO)
        for count in range((min(spare, 0) if fewest_wilds else spare) + 1):
            for replaced in dict.fromkeys(combinations(replaceable, count)):
                by_wilds = missing + Counter(replaced)
                pairs = list(zip(self._wilds, sorted(by_wilds.elements()), strict=False))
                naturals = pick_cards(self._naturals, (ranks - by_wilds).elements())
                stand_ins = frozenset(pair for pair in pairs if pair[1] != self._wild)
                if naturals or not stand_ins:
                    yield Cards(sort_cards([*naturals, *dict(pairs)]), stand_ins)
