"""Dou Dizhu's 27,471 plays: recognise, compare and generate them."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import lru_cache
from itertools import combinations_with_replacement

from game.rules.doudizhu.ranks import ACE, BLACK_JOKER, RED_JOKER, Rank


class Kind(StrEnum):
    SINGLE = "single"
    PAIR = "pair"
    TRIPLE = "triple"
    TRIPLE_SINGLE = "triple_with_single"
    TRIPLE_PAIR = "triple_with_pair"
    STRAIGHT = "straight"
    PAIR_CHAIN = "pair_chain"
    AIRPLANE = "airplane"
    AIRPLANE_SINGLES = "airplane_with_singles"
    AIRPLANE_PAIRS = "airplane_with_pairs"
    FOUR_SINGLES = "four_with_singles"
    FOUR_PAIRS = "four_with_pairs"
    BOMB = "bomb"
    ROCKET = "rocket"


@dataclass(frozen=True, slots=True)
class Shape:
    """A body of `length` consecutive ranks, `width` cards of each, with its kickers."""

    kind: Kind
    width: int
    length: int = 1
    kickers: int = 0
    kicker_width: int = 0

    @property
    def size(self) -> int:
        return self.width * self.length + self.kickers * self.kicker_width

    def find_bodies(self, held: Counter[Rank]) -> Iterator[range]:
        """Yield each run of ranks in `held` that can be this shape's body, lowest first."""
        highest = ACE if self.length > 1 else RED_JOKER
        for low in sorted(held):
            body = range(low, low + self.length)
            if body[-1] <= highest and all(held[rank] >= self.width for rank in body):
                yield body

    def allows_kickers(self, body: range, kickers: Counter[Rank]) -> bool:
        if any(rank in body for rank in kickers):
            return False
        if self.kicker_width == 2:
            return all(count == 2 for count in kickers.values())
        if BLACK_JOKER in kickers and RED_JOKER in kickers:
            return False
        adjoining = {body.start - 1, body.stop} if body.stop <= ACE else {body.start - 1}
        return all(count < (3 if rank in adjoining else 4) for rank, count in kickers.items())


MIN_CHAIN_LENGTH = {1: 5, 2: 3, 3: 2}
"""The fewest ranks in a chain, by its cards per rank."""

SINGLE = Shape(Kind.SINGLE, 1)
PAIR = Shape(Kind.PAIR, 2)
BOMB = Shape(Kind.BOMB, 4)
SHAPES = (
    SINGLE,
    PAIR,
    Shape(Kind.TRIPLE, 3),
    Shape(Kind.TRIPLE_SINGLE, 3, 1, 1, 1),
    Shape(Kind.TRIPLE_PAIR, 3, 1, 1, 2),
    *(Shape(Kind.STRAIGHT, 1, length) for length in range(5, 13)),
    *(Shape(Kind.PAIR_CHAIN, 2, length) for length in range(3, 11)),
    *(Shape(Kind.AIRPLANE, 3, length) for length in range(2, 7)),
    *(Shape(Kind.AIRPLANE_SINGLES, 3, length, length, 1) for length in range(2, 6)),
    *(Shape(Kind.AIRPLANE_PAIRS, 3, length, length, 2) for length in range(2, 5)),
    Shape(Kind.FOUR_SINGLES, 4, 1, 2, 1),
    Shape(Kind.FOUR_PAIRS, 4, 1, 2, 2),
    BOMB,
)
_SHAPES_BY_SIZE = {size: [shape for shape in SHAPES if shape.size == size] for size in range(21)}


@dataclass(frozen=True, slots=True)
class Play:
    shape: Shape
    rank: Rank
    """The lowest rank of the body."""
    ranks: tuple[Rank, ...]
    """Every card's rank. For a wild card, the rank that it stands for."""
    wilds: int = 0

    @property
    def kind(self) -> Kind:
        return self.shape.kind

    @property
    def power(self) -> int:
        """The tier: 0 ordinary, 1 a bomb with wilds, 2 a natural bomb, 3 four wilds, 4 rocket."""
        if self.kind is Kind.BOMB:
            return {0: 2, 4: 3}.get(self.wilds, 1)
        return 4 if self.kind is Kind.ROCKET else 0

    def beats(self, other: "Play") -> bool:
        if self.power != other.power:
            return self.power > other.power
        return self.shape == other.shape and self.rank > other.rank


ROCKET = Play(Shape(Kind.ROCKET, 1, 2), BLACK_JOKER, (BLACK_JOKER, RED_JOKER))


@lru_cache(maxsize=4096)
def recognise_play(ranks: tuple[Rank, ...]) -> Play | None:
    """Return the play that these sorted ranks make, if any. They never make two."""
    if ranks == ROCKET.ranks:
        return ROCKET
    held = Counter(ranks)
    for shape in _SHAPES_BY_SIZE.get(len(ranks), ()):
        for body in shape.find_bodies(held):
            if shape.allows_kickers(body, held - Counter(dict.fromkeys(body, shape.width))):
                return Play(shape, body.start, ranks)
    return None


def generate_plays(hand: Iterable[Rank], to_beat: Play | None = None) -> Iterator[Play]:
    """Yield the hand's plays that beat `to_beat` (all, if None), by shape and then by rank."""
    held = Counter(hand)
    for shape in list_shapes(to_beat):
        for body in shape.find_bodies(held):
            if to_beat and shape == to_beat.shape and body.start <= to_beat.rank:
                continue
            for kickers in generate_kickers(shape, body, held):
                yield Play(shape, body.start, tuple(sorted([*body] * shape.width + kickers)))
    if all(held[joker] for joker in ROCKET.ranks) and to_beat != ROCKET:
        yield ROCKET


def list_shapes(to_beat: Play | None) -> Sequence[Shape]:
    """Return the shapes that can beat `to_beat`, other than the rocket. For a lead, all."""
    if to_beat is None:
        return SHAPES
    if to_beat == ROCKET:
        return []
    return [BOMB] if to_beat.shape == BOMB else [to_beat.shape, BOMB]


def generate_kickers(shape: Shape, body: range, held: Counter[Rank]) -> Iterator[list[Rank]]:
    spare = [rank for rank in sorted(held) if rank not in body and held[rank] >= shape.kicker_width]
    for choice in combinations_with_replacement(spare, shape.kickers):
        kickers = [*choice] * shape.kicker_width
        counted = Counter(kickers)
        is_held = all(held[rank] >= counted[rank] for rank in choice)
        if is_held and shape.allows_kickers(body, counted):
            yield kickers
