"""Back-propagation through the card engines' network."""

import numpy as np

from game.bots.engines.cards.network import INPUTS, NARROW, NARROW_ROW, OUTPUTS, WIDE, WIDE_ROW
from game.bots.engines.jit import Struct, define_struct, jit, lowest_bit
from game.bots.engines.vectors import (
    Vector,
    add,
    find_positive,
    keep_where_positive,
    load,
    multiply,
    scale,
    store,
    sum_items,
    zeros,
)

GRADIENT = define_struct(
    first=(WIDE_ROW, INPUTS),
    second=(NARROW_ROW, WIDE),
    bias=NARROW_ROW,
    last=(NARROW_ROW, OUTPUTS),
    shared=WIDE_ROW,
    wide=WIDE_ROW,
    narrow=NARROW_ROW,
)


@jit
def backpropagate_output(network: Struct, gradient: Struct, index: int, delta: float) -> None:
    """Add `delta` times the gradient of one output of the move that was loaded last."""
    _add_to(gradient.last[index], scale(load(network.narrow), delta))
    _add_to(gradient.narrow, scale(load(network.last[index]), delta))


@jit
def backpropagate_move(network: Struct, gradient: Struct, features: Struct) -> None:
    """Carry the outputs' gradients back to the move's inputs."""
    narrow = keep_where_positive(load(gradient.narrow), load(network.narrow))
    _add_to(gradient.bias, narrow)
    store(gradient.narrow, zeros(NARROW))
    store(gradient.wide, zeros(WIDE))
    for start in range(0, WIDE, 64):
        active = find_positive(load(network.wide), start)
        while active:
            unit = np.uint64(start + lowest_bit(active))
            active &= active - 1
            _add_to(gradient.second[unit], scale(narrow, network.wide.items[unit]))
            gradient.wide.items[unit] = sum_items(multiply(narrow, load(network.second[unit])))
    _add_to(gradient.shared, load(gradient.wide))
    _add_to_inputs(gradient, features, load(gradient.wide))


@jit
def backpropagate_situation(gradient: Struct, situation: Struct) -> None:
    """Carry the gradients of all the situation's moves back to its inputs."""
    _add_to_inputs(gradient, situation, load(gradient.shared))
    store(gradient.shared, zeros(WIDE))


@jit
def _add_to_inputs(gradient: Struct, features: Struct, wide: Vector) -> None:
    for index in range(features.count):
        _add_to(gradient.first[features.numbers[index]], wide)


@jit
def _add_to(row: Struct, vector: Vector) -> None:
    store(row, add(load(row), vector))
