"""Back-propagation through the card engines' network, and Adam."""

from pathlib import Path

import numpy as np

from game.bots.engines.cards.network import (
    NARROW,
    NETWORK,
    WEIGHT_NAMES,
    WEIGHT_STEP,
    WIDE,
    score_move,
)
from game.bots.engines.jit import Struct, jit, new_struct


@jit
def backpropagate_move(network: Struct, gradient: Struct, features: Struct, delta: float) -> None:
    """Add `delta` times the score's gradient. `backpropagate_situation` must be called next."""
    score_move(network, features)
    for unit in range(WIDE):
        gradient.wide[unit] = 0
    for row in range(NARROW):
        if network.narrow[row] > 0:
            gradient.last[row] += delta * network.narrow[row]
            back = np.float32(delta * network.last[row])
            gradient.bias[row] += back
            for unit in range(WIDE):
                gradient.second[row, unit] += back * network.wide[unit]
            for unit in range(WIDE):
                gradient.wide[unit] += back * network.second[row, unit]
    for unit in range(WIDE):
        gradient.wide[unit] *= np.float32(network.wide[unit] > 0)
    for unit in range(WIDE):
        gradient.shared[unit] += gradient.wide[unit]
    _add_input_gradient(gradient, features)


@jit
def backpropagate_situation(gradient: Struct, situation: Struct) -> None:
    for unit in range(WIDE):
        gradient.wide[unit] = gradient.shared[unit]
        gradient.shared[unit] = 0
    _add_input_gradient(gradient, situation)


@jit
def _add_input_gradient(gradient: Struct, features: Struct) -> None:
    for index in range(features.count):
        number = features.numbers[index]
        for unit in range(WIDE):
            gradient.first[number, unit] += gradient.wide[unit]


@jit
def _step_adam(
    weights: Struct, gradient: Struct, mean: Struct, square: Struct, rate: float
) -> None:
    step, keep = np.float32(rate), np.float32(1 - 0.02 * rate)
    for at in range(len(weights)):
        # The tiny term keeps the averages of unused inputs from becoming slow denormals.
        delta = gradient[at] + np.float32(1e-12)
        mean[at] += np.float32(0.1) * (delta - mean[at])
        square[at] += np.float32(0.002) * (delta * delta - square[at])
        scale = np.sqrt(square[at]) + np.float32(1e-3)
        weights[at] = keep * weights[at] + step * mean[at] / scale
        gradient[at] = 0


class Learner:
    """A network, its accumulated gradient, and Adam's running averages."""

    def __init__(self, rng: np.random.Generator) -> None:
        self.network, self.gradient, self._mean, self._square = map(new_struct, [NETWORK] * 4)
        for name, deviation in (("first", 0.04), ("second", 0.12), ("last", 0.05)):
            self.network[name] = rng.normal(0, deviation, self.network[name].shape)

    def step(self, rate: float) -> None:
        for name in WEIGHT_NAMES:
            parts = (self.network, self.gradient, self._mean, self._square)
            weights, gradient, mean, square = (part[name].reshape(-1) for part in parts)
            _step_adam(weights, gradient, mean, square, rate)

    def save(self, path: Path) -> None:
        steps = {name: np.round(self.network[name] / WEIGHT_STEP) for name in WEIGHT_NAMES}
        steps["first"][self._square.first.max(axis=1) < 1e-20] = 0
        np.savez_compressed(path, **{name: part.astype(np.int16) for name, part in steps.items()})
