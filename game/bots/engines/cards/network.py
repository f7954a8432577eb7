"""A network with two hidden layers, `wide` and `narrow`, that scores a move from its features."""

from pathlib import Path

import numpy as np

from game.bots.engines.jit import Struct, define_struct, jit

INPUTS, WIDE, NARROW = 2560, 128, 32
WEIGHT_STEP = 1 / 256
"""Weights are stored as whole multiples of this, which compress well."""

NETWORK = define_struct(
    first=(np.float32, (INPUTS, WIDE)),
    second=(np.float32, (NARROW, WIDE)),
    bias=(np.float32, NARROW),
    last=(np.float32, NARROW),
    # Activations of the latest pass. `shared` is the situation's part of `wide`.
    shared=(np.float32, WIDE),
    wide=(np.float32, WIDE),
    narrow=(np.float32, NARROW),
)
WEIGHT_NAMES = ("first", "second", "bias", "last")
_ZERO = np.float32(0)


def load_weights(network: Struct, path: Path) -> None:
    with np.load(path) as stored:
        for name in WEIGHT_NAMES:
            network[name] = stored[name] * WEIGHT_STEP


@jit
def score_moves(network: Struct, moves: Struct) -> int:
    """Fill in `moves.scores`, and return the index of the best move."""
    load_situation(network, moves.situation)
    best = 0
    for index in range(moves.count):
        moves.scores[index] = score_move(network, moves.features[index])
        if moves.scores[index] > moves.scores[best]:
            best = index
    return best


@jit
def load_situation(network: Struct, situation: Struct) -> None:
    for unit in range(WIDE):
        network.wide[unit] = _ZERO
    _add_rows(network, situation)
    for unit in range(WIDE):
        network.shared[unit] = network.wide[unit]


@jit
def score_move(network: Struct, features: Struct) -> float:
    """Score one move in the situation that `load_situation` was last given."""
    for unit in range(WIDE):
        network.wide[unit] = network.shared[unit]
    _add_rows(network, features)
    for unit in range(WIDE):
        network.wide[unit] = max(network.wide[unit], _ZERO)
    total = _ZERO
    for row in range(0, NARROW, 4):
        # Four rows at once share their loads.
        a = b = c = d = _ZERO
        for unit in range(WIDE):
            signal = network.wide[unit]
            a += signal * network.second[row, unit]
            b += signal * network.second[row + 1, unit]
            c += signal * network.second[row + 2, unit]
            d += signal * network.second[row + 3, unit]
        for offset, summed in enumerate((a, b, c, d)):
            network.narrow[row + offset] = max(summed + network.bias[row + offset], _ZERO)
    for row in range(NARROW):
        total += network.narrow[row] * network.last[row]
    return float(total)


@jit
def _add_rows(network: Struct, features: Struct) -> None:
    first, numbers, paired = network.first, features.numbers, features.count & ~3
    for index in range(0, paired, 4):
        a, b, c, d = numbers[index], numbers[index + 1], numbers[index + 2], numbers[index + 3]
        for unit in range(WIDE):
            network.wide[unit] += first[a, unit] + first[b, unit] + first[c, unit] + first[d, unit]
    for index in range(paired, features.count):
        a = numbers[index]
        for unit in range(WIDE):
            network.wide[unit] += first[a, unit]
