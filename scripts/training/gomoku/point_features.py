"""The step from lines to points' features, and its gradient. PyTorch is slower at it.

Arrays are indexed by sample, point and side, the side to move being first.
"""

import math
from typing import Any

import numpy as np

from game.bots.engines.gomoku.patterns import BLOCKED, OWN, REACH
from game.bots.engines.gomoku.weights import DISTINCT_INDEX, DISTINCT_LINES, FEATURES, Array
from game.bots.engines.jit import jit
from game.bots.engines.vectors import (
    add,
    keep_where_positive,
    load,
    multiply,
    relu,
    scale,
    store,
    sum_items,
    zeros,
)
from game.rules.gomoku.lines import GRID
from scripts.training.gomoku.tree_search import POINTS, UNPLAYABLE

_DISTINCT = len(DISTINCT_LINES)
_DISTINCT_INDEX = DISTINCT_INDEX.astype(np.uint16)
_DIGITS = 3 ** np.arange(2 * REACH)


def _find_neighbours(sign: int) -> Array:
    """Return the point at each digit of each point's lines, or `POINTS` for one off the board."""
    steps = sign * np.r_[1 : REACH + 1, -1 : -REACH - 1 : -1]
    found = [
        GRID.offset(point, step * right, step * up)
        for point in GRID.points
        for right, up in ((1, 0), (0, 1), (1, 1), (-1, 1))
        for step in steps.tolist()
    ]
    return np.reshape([POINTS if each is None else each for each in found], (POINTS, 4, -1))


_EMPTY_LINES = BLOCKED * (_find_neighbours(1) == POINTS) @ _DIGITS
_SEEN_FROM = _find_neighbours(-1).astype(np.uint8)


@jit
def find_rows(samples: Any, rows: Any, lines: Any, slots: Any, used: Any) -> int:
    """List the distinct lines in `used`, and find each point's rows in a table of those.

    `lines` is working space, and `slots` must be all -1. Return the length of the list.
    """
    count = 0
    for index in range(len(samples)):
        sample = samples[index]
        for point in range(POINTS):
            for direction in range(4):
                lines[point, 0, direction] = _EMPTY_LINES[point, direction]
                lines[point, 1, direction] = _EMPTY_LINES[point, direction]
        for point in range(POINTS):
            stone = sample.points[point]
            for direction in range(4 if stone else 0):
                for digit in range(2 * REACH):
                    other = _SEEN_FROM[point, direction, digit]
                    lines[other, 0, direction] += stone * _DIGITS[digit]
                    lines[other, 1, direction] += (OWN + BLOCKED - stone) * _DIGITS[digit]
        for point in range(POINTS):
            for side in range(0 if sample.points[point] else 2):
                for direction in range(4):
                    line = _DISTINCT_INDEX[lines[point, side, direction]]
                    key = np.uint32(sample.variants[side] * _DISTINCT + line)
                    if slots[key] < 0:
                        slots[key], used[count], count = count, key, count + 1
                    rows[index, point, side, direction] = 2 * slots[key] + direction // 2
    return count


@jit
def _add_lines(table: Any, rows: Any, index: int, point: int, side: int) -> Any:
    total = load(table[rows[index, point, side, 0]])
    for direction in range(1, 4):
        total = add(total, load(table[rows[index, point, side, direction]]))
    return relu(total)


@jit
def add_up(samples: Any, rows: Any, table: Any, totals: Any) -> None:
    for index in range(len(samples)):
        for side in range(2):
            total = zeros(FEATURES)
            for point in range(POINTS):
                if not samples[index].points[point]:
                    total = add(total, _add_lines(table, rows, index, point, side))
            store(totals[index, side], total)


@jit
def compare_policy(
    samples: Any, rows: Any, table: Any, weights: Any, errors: Any, gradient: Any, features: Any
) -> float:
    """Write each move's error and the gradient of the move weights. Return the cross-entropy."""
    loss = 0.0
    for index in range(len(samples)):
        wanted, top, total = samples[index].policy, -1e9, 0.0
        for point in range(POINTS):
            errors[index, point] = 0
            if wanted[point] != UNPLAYABLE:
                score = zeros(FEATURES)
                for side in range(2):
                    store(features[point, side], _add_lines(table, rows, index, point, side))
                    score = add(
                        score, multiply(load(features[point, side]), load(weights[index, side]))
                    )
                errors[index, point] = sum_items(score)
                top = max(top, errors[index, point])
        for point in range(POINTS):
            if wanted[point] != UNPLAYABLE:
                loss += wanted[point] * (top - errors[index, point])
                errors[index, point] = math.exp(np.float32(max(errors[index, point] - top, -30)))
                total += errors[index, point]
        loss += math.log(total)
        own, other = zeros(FEATURES), zeros(FEATURES)
        for point in range(POINTS):
            if wanted[point] != UNPLAYABLE:
                errors[index, point] = (errors[index, point] / total - wanted[point]) / len(samples)
                own = add(own, scale(load(features[point, 0]), errors[index, point]))
                other = add(other, scale(load(features[point, 1]), errors[index, point]))
        store(gradient[index, 0], own)
        store(gradient[index, 1], other)
    return loss / len(samples)


@jit
def backpropagate(
    samples: Any, rows: Any, table: Any, weights: Any, errors: Any, by_total: Any, gradient: Any
) -> None:
    """Add the gradients that come by the totals, and by the moves' scores, to the table's."""
    for index in range(len(samples)):
        for point in range(POINTS):
            for side in range(0 if samples[index].points[point] else 2):
                features = _add_lines(table, rows, index, point, side)
                by_score = scale(load(weights[index, side]), errors[index, point])
                change = keep_where_positive(add(load(by_total[index, side]), by_score), features)
                for direction in range(4):
                    row = gradient[rows[index, point, side, direction]]
                    store(row, add(load(row), change))
