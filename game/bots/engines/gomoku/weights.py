"""Reads the network's weights, and works out the features of every line from them.

A few dense layers turn a line into features. They run once, here, so that the file stays small and
the search only looks lines up.
"""

from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from game.bots.engines.gomoku import patterns
from game.bots.engines.gomoku.patterns import BLOCKED, LINES, OWN, REACH, SHAPES, VARIANTS
from game.bots.engines.vectors import define_row

Array: TypeAlias = NDArray[Any]
Weights: TypeAlias = dict[str, Array]
WEIGHTS_PATH = Path(__file__).with_name("weights.npz")
FEATURES = 32
"""How many numbers describe a line, or a point, for one colour. Hidden layers are as wide."""
SHORT_ROW, FLOAT_ROW = define_row(np.int16, FEATURES), define_row(np.float32, FEATURES)
FEATURE_SCALE = 512
"""Features are stored as whole numbers, in units of one over this."""
_MAX_FEATURE = 15
"""Four lines' features must add up within 16 bits."""
LINE_INPUTS = 4 * REACH + SHAPES + len(VARIANTS)
LINE_LAYERS = 3

_LINES = np.arange(LINES)
DISTINCT_LINES, DISTINCT_INDEX = np.unique(
    np.minimum(_LINES, _LINES % 3**REACH * 3**REACH + _LINES // 3**REACH), return_inverse=True
)
"""A line and its mirror image count as one."""


def read_weights() -> Weights:
    with np.load(WEIGHTS_PATH) as stored:
        return {name: stored[name].astype(np.float32) for name in stored}


def describe_lines(variant: int) -> Array:
    """Return the inputs of each distinct line: its points, its shape and the variant."""
    digits = DISTINCT_LINES[:, None] // 3 ** np.arange(2 * REACH) % 3
    shapes = patterns.build_shape_table(variant)[DISTINCT_LINES, None]
    variants = np.full_like(shapes, variant)
    inputs = [digits == OWN, digits == BLOCKED, shapes == np.arange(SHAPES), variants == VARIANTS]
    return np.hstack(inputs).astype(np.float32)


def build_line_table(weights: Weights, variant: int) -> Array:
    """Return each line's features: first for a row or column, then for a diagonal."""
    values = describe_lines(variant)
    for layer in range(LINE_LAYERS):
        values = np.maximum(values, 0) @ weights[f"line_{layer}"] + weights[f"line_{layer}_bias"]
    features = np.round(values.clip(-_MAX_FEATURE, _MAX_FEATURE) * FEATURE_SCALE)
    return np.array(features, np.int16)[DISTINCT_INDEX].reshape(LINES, 2, FEATURES)
