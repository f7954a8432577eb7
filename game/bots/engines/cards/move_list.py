"""The buffers for one decision: the moves, their features and scores, and cached hand splits."""

import numpy as np

from game.bots.engines.jit import Struct, define_struct, jit

MAX_MOVES = 384
MAX_FEATURES = 220
MEMO_BITS = 13
PASS = 0

FEATURES = define_struct(count=np.int64, numbers=(np.uint16, MAX_FEATURES))
SPLIT = define_struct(hand=np.int64, loose=np.int64, chains=np.int64, cost=np.int64)
"""A hand as long plays (`chains`, in the game's own code) and the `loose` cards that are left."""
MOVE_LIST = define_struct(
    count=np.int64,
    cards=(np.int64, MAX_MOVES),
    plays=(np.int64, MAX_MOVES),
    scores=(np.float32, MAX_MOVES),
    situation=FEATURES,
    features=(FEATURES, MAX_MOVES),
)
MEMO = define_struct(splits=(SPLIT, 1 << MEMO_BITS), scratch=(np.int64, (5, MAX_MOVES)))


@jit
def add_move(moves: Struct, cards: int, play: int) -> None:
    if moves.count < MAX_MOVES:
        moves.cards[moves.count] = cards
        moves.plays[moves.count] = play
        moves.count += 1


@jit
def add_feature(features: Struct, number: int) -> None:
    features.numbers[features.count] = number
    features.count += 1


class FeatureAllocator:
    """Allocates a range of network inputs to each kind of feature. The weights depend on it."""

    def __init__(self, start: int = 0) -> None:
        self.size = start

    def allocate(self, size: int) -> int:
        self.size += size
        return self.size - size
