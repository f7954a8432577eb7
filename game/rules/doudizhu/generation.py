"""Every play that a hand can make."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations_with_replacement

from game.rules.doudizhu.plays import BOMB, ROCKET, SHAPES, Play, Shape
from game.rules.doudizhu.ranks import Rank


def plays(hand: Iterable[Rank], to_beat: Play | None = None) -> Iterator[Play]:
    """Yield the leads, or the answers to `to_beat`: low before high within each shape."""
    held = Counter(hand)
    for shape in shapes_to_try(to_beat):
        for body in shape.bodies(held):
            if to_beat and shape == to_beat.shape and body.start <= to_beat.rank:
                continue
            for kickers in kicker_choices(shape, body, held):
                yield Play(shape, body.start, tuple(sorted([*body] * shape.width + kickers)))
    if all(held[joker] for joker in ROCKET.ranks) and to_beat != ROCKET:
        yield ROCKET


def shapes_to_try(to_beat: Play | None) -> Sequence[Shape]:
    if to_beat is None:
        return SHAPES
    if to_beat == ROCKET:
        return []
    return [BOMB] if to_beat.shape == BOMB else [to_beat.shape, BOMB]


def kicker_choices(shape: Shape, body: range, held: Counter[Rank]) -> Iterator[list[Rank]]:
    spare = [rank for rank in sorted(held) if rank not in body and held[rank] >= shape.kicker_width]
    for choice in combinations_with_replacement(spare, shape.kickers):
        kickers = [*choice] * shape.kicker_width
        counted = Counter(kickers)
        if all(held[rank] >= counted[rank] for rank in choice) and shape.takes(body, counted):
            yield kickers
