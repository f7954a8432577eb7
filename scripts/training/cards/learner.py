"""A network in training, and its optimiser: Muon for the two large layers, Adam for the rest."""

from pathlib import Path
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from game.bots.engines.cards.network import LAYERS, NETWORK, WEIGHT_STEP
from game.bots.engines.jit import new_struct
from scripts.training.cards.backpropagation import GRADIENT

Array: TypeAlias = NDArray[np.float32]
_FIRST_DEVIATIONS = {"first": 0.04, "second": 0.1, "bias": 0, "last": 0.03}
_MOMENTUM, _WEIGHT_DECAY = 0.9, 0.05
_TINY = 1e-12
"""Added to gradients, so that the averages of unused inputs do not become slow denormals."""


class Learner:
    """The engine's network is a copy of the exact weights here, with the first layer rounded."""

    def __init__(self, rng: np.random.Generator, inputs: int) -> None:
        self.network, self.gradient = new_struct(NETWORK), new_struct(GRADIENT)
        self._gradients = {name: self.gradient[name]["items"][:inputs] for name in LAYERS}
        self._weights = {
            name: rng.normal(0, _FIRST_DEVIATIONS[name], gradient.shape).astype(np.float32)
            for name, gradient in self._gradients.items()
        }
        self._means = {name: np.zeros_like(part) for name, part in self._weights.items()}
        self._squares = {name: np.zeros_like(part) for name, part in self._weights.items()}
        self._squares["first"] = np.zeros((inputs, 1), np.float32)
        self._steps = 0
        self._update_network()

    def step(self, rate: float) -> None:
        """Move the weights along the gradient that has been added up, and clear it."""
        self._steps += 1
        for name, weights in self._weights.items():
            weights *= 1 - _WEIGHT_DECAY * rate
            weights += rate * self._find_direction(name)
            self._gradients[name][:] = 0
        self._update_network()

    def save(self, path: Path) -> None:
        stored = {name: self.network[name]["items"] for name in LAYERS}
        is_used = self._squares["first"] > _TINY
        stored |= {"first": stored["first"][: len(is_used)] * is_used, "last": stored["last"][:1]}
        np.savez_compressed(path, **stored)

    def _find_direction(self, name: str) -> Array:
        gradient = self._gradients[name] + _TINY
        mean, square = self._means[name], self._squares[name]
        mean += (1 - _MOMENTUM) * (gradient - mean)
        if name == "second":
            return _orthogonalise(mean)
        latest = (gradient**2).sum(axis=1, keepdims=True) if name == "first" else gradient**2
        square += max(0.005, 1 / self._steps) * (latest - square)
        if name == "first":
            # The rarer an input is, the more its gradient is enlarged.
            return _orthogonalise(mean / (square + 1e-3 * square.mean()) ** 0.25)
        return np.asarray(mean / (np.sqrt(square) + 1e-3))

    def _update_network(self) -> None:
        for name, weights in self._weights.items():
            rows = np.rint(weights / WEIGHT_STEP) if name == "first" else weights
            self.network[name]["items"][: len(rows)] = rows


def _orthogonalise(matrix: Array) -> Array:
    """Make all the singular values equal, at a size that gives steps about as long as Adam's."""
    values, vectors = np.linalg.eigh(matrix.T @ matrix)
    values = np.maximum(values, 0) + 1e-4 * values.mean() + 1e-20
    size = 0.23 * min(len(matrix), 2000) ** 0.5
    return np.asarray(matrix @ (vectors * (size / np.sqrt(values)) @ vectors.T))
