"""Logistic regression, by Newton's method."""

import sys
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray


def fit_log_odds(
    counts: NDArray[np.float32], probabilities: Sequence[float], prior: NDArray[Any], penalty: float
) -> NDArray[Any]:
    """Return the fitted weights. An L2 `penalty` holds rare or correlated terms near `prior`."""
    targets, weights = np.array(probabilities, np.float32), np.zeros(len(prior))
    for _ in range(8):
        predicted = 1 / (1 + np.exp(-counts @ weights.astype(np.float32)))
        hessian = (counts.T * (predicted * (1 - predicted))) @ counts + penalty * np.eye(
            len(weights)
        )
        weights += np.linalg.solve(
            hessian, (targets - predicted) @ counts - penalty * (weights - prior)
        )
    print(
        "squared error", np.mean((predicted - targets) ** 2), "of", targets.var(), file=sys.stderr
    )
    return weights
