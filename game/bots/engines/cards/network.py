"""A network with two hidden layers, `wide` and `narrow`, that scores a move from its features."""

from pathlib import Path

import numpy as np

from game.bots.engines.jit import Struct, define_struct, jit, lowest_bit
from game.bots.engines.vectors import (
    add,
    define_row,
    find_positive,
    load,
    multiply,
    relu,
    scale,
    store,
    sum_items,
    to_floats,
)

INPUTS, WIDE, NARROW = 4352, 128, 64
OUTPUTS = 8
"""The first is a move's score. Only the training's critic uses the others."""
WEIGHT_STEP = 1 / 256
"""The first layer's weights are whole multiples of this, which add up fast and compress well."""

WHOLE_ROW = define_row(np.int16, WIDE)
WIDE_ROW, NARROW_ROW = define_row(np.float32, WIDE), define_row(np.float32, NARROW)
NETWORK = define_struct(
    first=(WHOLE_ROW, INPUTS),
    second=(NARROW_ROW, WIDE),
    bias=NARROW_ROW,
    last=(NARROW_ROW, OUTPUTS),
    # Activations of the latest pass. `shared` is the situation's part of `wide`.
    shared=WHOLE_ROW,
    wide=WIDE_ROW,
    narrow=NARROW_ROW,
)
LAYERS = ("first", "second", "bias", "last")


def load_weights(network: Struct, path: Path) -> None:
    with np.load(path) as stored:
        for name in LAYERS:
            network[name]["items"][: len(stored[name])] = stored[name]


@jit
def score_moves(network: Struct, moves: Struct) -> int:
    """Fill in `moves.scores`, and return the index of the best move."""
    load_situation(network, moves.situation)
    best = 0
    for index in range(moves.count):
        load_move(network, moves.features[index])
        moves.scores[index] = get_output(network, 0)
        if moves.scores[index] > moves.scores[best]:
            best = index
    return best


@jit
def load_situation(network: Struct, situation: Struct) -> None:
    total = load(network.first[situation.numbers[0]])
    for index in range(1, situation.count):
        total = add(total, load(network.first[situation.numbers[np.uint64(index)]]))
    store(network.shared, total)


@jit
def load_move(network: Struct, features: Struct) -> None:
    """Compute the hidden layers for a move in the situation that was loaded last."""
    total = load(network.shared)
    for index in range(features.count):
        total = add(total, load(network.first[features.numbers[index]]))
    store(network.wide, scale(to_floats(relu(total)), WEIGHT_STEP))
    narrow = load(network.bias)
    for start in range(0, WIDE, 64):
        active = find_positive(total, start)  # Most units are zero.
        while active:
            unit = np.uint64(start + lowest_bit(active))
            active &= active - 1
            narrow = add(narrow, scale(load(network.second[unit]), network.wide.items[unit]))
    store(network.narrow, relu(narrow))


@jit
def get_output(network: Struct, index: int) -> float:
    return float(sum_items(multiply(load(network.narrow), load(network.last[index]))))
