"""Every play that a hand can make."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import combinations

from game.rules.doudizhu.plays import BOMB, ROCKET, SHAPES, Play, Shape
from game.rules.doudizhu.ranks import Rank


def plays(hand: Iterable[Rank], to_beat: Play | None = None) -> Iterator[Play]:
    """Yield the leads, or the answers to `to_beat`: low before high within each shape."""
    held = Counter(hand)
    for shape in SHAPES if to_beat is None else _answering_shapes(to_beat):
        for body in shape.bodies(held):
            if to_beat and shape == to_beat.shape and body.start <= to_beat.rank:
                continue
            for kickers in _kickers(shape, body, held):
                yield Play(shape, body.start, tuple(sorted([*body] * shape.width + kickers)))
    if all(held[joker] for joker in ROCKET.ranks) and to_beat != ROCKET:
        yield ROCKET


def _answering_shapes(to_beat: Play) -> list[Shape]:
    if to_beat == ROCKET:
        return []
    return [BOMB] if to_beat.shape == BOMB else [to_beat.shape, BOMB]


def _kickers(shape: Shape, body: range, held: Counter[Rank]) -> Iterator[list[Rank]]:
    if not shape.kickers:
        yield []
        return
    spare = [
        rank
        for rank in sorted(held)
        if rank not in body
        for _ in range(held[rank] // shape.kicker_width)
    ]
    for choice in dict.fromkeys(combinations(spare, shape.kickers)):
        kickers = [*choice] * shape.kicker_width
        if shape.takes(body, Counter(kickers)):
            yield kickers
