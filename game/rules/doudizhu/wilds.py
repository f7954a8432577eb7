"""The plays of a hand that may hold wild cards."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations, islice

from game.rules.cards import Card, sort_cards
from game.rules.doudizhu.moves import Cards
from game.rules.doudizhu.plays import BOMB, ROCKET, Play, Shape, kicker_choices, shapes_to_try
from game.rules.doudizhu.ranks import RANK_OF, TWO, Rank, get_ranks, pick_cards


class WildHand:
    def __init__(self, hand: Sequence[Card], wild: Rank) -> None:
        self._wild = wild
        self._wilds = [card for card in hand if RANK_OF[card] == wild]
        self._naturals = [card for card in hand if RANK_OF[card] != wild]
        self._held = Counter(get_ranks(self._naturals))

    def moves(self, to_beat: Play | None) -> Iterator[Cards]:
        for shape, body in self._bodies(to_beat):
            yield from self._around(shape, body, to_beat, thrifty=False)
        yield from self._rocket()

    def distinct_moves(self, to_beat: Play | None, size: int = 0) -> Iterator[Cards]:
        """Yield one move for each shape and rank, with the lowest kickers. Size 0 is any size."""
        for shape, body in self._bodies(to_beat):
            if size in (0, shape.size):
                yield from islice(self._around(shape, body, to_beat, thrifty=True), 1)
        if size in (0, 2):
            yield from self._rocket()

    def _rocket(self) -> Iterator[Cards]:
        if all(self._held[joker] for joker in ROCKET.ranks):
            yield Cards(pick_cards(self._naturals, ROCKET.ranks))

    def _bodies(self, to_beat: Play | None) -> Iterator[tuple[Shape, range]]:
        for shape in shapes_to_try(to_beat):
            for body in shape.bodies(self._at_best(len(self._wilds))):
                # A lower bomb may still be a stronger one.
                if to_beat is None or shape == BOMB or body.start > to_beat.rank:
                    yield shape, body

    def _around(
        self, shape: Shape, body: range, to_beat: Play | None, thrifty: bool
    ) -> Iterator[Cards]:
        """`thrifty` uses a wild card only where a natural one is lacking."""
        ranks = Counter(dict.fromkeys(body, shape.width))
        left = len(self._wilds) - (ranks - self._held).total()
        if left < 0:
            return
        for kickers in kicker_choices(shape, body, self._at_best(left)):
            for move in self._fillings(ranks + Counter(kickers), thrifty):
                if to_beat is None or move.as_play(self._wild).beats(to_beat):
                    yield move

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
                naturals = pick_cards(self._naturals, (ranks - by_wilds).elements())
                stand_ins = frozenset(pair for pair in pairs if pair[1] != self._wild)
                if naturals or not stand_ins:
                    yield Cards(sort_cards([*naturals, *dict(pairs)]), stand_ins)
