"""The network that values a position and scores its moves.

For each colour, an empty point's features are the sum of its four lines', cut off at zero. Two
dense layers turn the totals over the board into a value, and into weights for a point's features,
which give the score of a move there. Only the points whose lines have changed are worked out anew.
"""

import numpy as np

from game.bots.engines.gomoku.board import BOARD, CELLS, EMPTY, POINT_CELLS
from game.bots.engines.gomoku.patterns import LINES, VARIANTS_BY_RULE
from game.bots.engines.gomoku.weights import (
    FEATURE_SCALE,
    FEATURES,
    FLOAT_ROW,
    SHORT_ROW,
    Weights,
    build_line_table,
)
from game.bots.engines.jit import Struct, define_struct, jit, jit_cached
from game.bots.engines.vectors import (
    Vector,
    add,
    load,
    multiply,
    relu,
    scale,
    store,
    subtract,
    sum_items,
    to_floats,
    zeros,
)

SCALE = 200
"""Values and scores are log odds times this."""
MAX_VALUE = 3000
_OCCUPIED = np.int64(-1)

# The rows come first, so that each starts a cache line if the record does.
NETWORK = define_struct(
    # By colour:
    lines=(SHORT_ROW, (2, LINES, 2)),
    features=(SHORT_ROW, (CELLS, 2)),
    totals=(FLOAT_ROW, 2),
    first_bias=(FLOAT_ROW, 2),
    # For the side to move, then the other:
    first=(FLOAT_ROW, (2, FEATURES)),
    policy=(FLOAT_ROW, (2, FEATURES)),
    policy_bias=(FLOAT_ROW, 2),
    move_weights=(FLOAT_ROW, 2),
    second=(FLOAT_ROW, FEATURES),
    second_bias=FLOAT_ROW,
    value=FLOAT_ROW,
    hidden=FLOAT_ROW,
    value_bias=np.float32,
    white_table=np.int64,
    lines_seen=(np.int64, CELLS),
    changed=(np.uint16, CELLS),
)


def load_network(network: Struct, rule: str, weights: Weights) -> None:
    """Set the weights. Colours that play by the same rules share one table of lines."""
    variants = VARIANTS_BY_RULE[rule]
    network.white_table = variants[0] != variants[1]
    for table in range(1 + network.white_table):
        network.lines["items"][table] = build_line_table(weights, variants[table])
    per_feature = SCALE / FEATURE_SCALE
    rows = {
        "first": weights["first"] / FEATURE_SCALE,
        "first_bias": weights["first_bias"][list(variants)],
        "second": weights["second"],
        "second_bias": weights["second_bias"],
        "value": weights["value"] * SCALE,
        "policy": np.stack(np.hsplit(weights["policy"], 2)) * per_feature,
        "policy_bias": weights["policy_bias"] * per_feature,
    }
    for name, values in rows.items():
        items = network[name]["items"]
        items[:] = values.reshape(items.shape)
    network.value_bias = weights["value_bias"][0] * SCALE
    network.lines_seen[:] = _OCCUPIED
    network.features["items"][:] = network.totals["items"][:] = 0


@jit
def _update_features(network: Struct, board: Struct) -> None:
    count = 0
    for at in POINT_CELLS:
        cell, lines = board.cells[at], np.int64(0)
        for direction in range(4):
            lines |= np.int64(cell.lines[0, direction]) << 16 * direction
        lines = lines if cell.stone == EMPTY else _OCCUPIED
        network.changed[np.uint64(count)] = at
        count += lines != network.lines_seen[at]
        network.lines_seen[at] = lines
    # The totals are whole numbers below 2**24, so no rounding error builds up in them.
    for colour in range(2):
        table, total = colour * network.white_table, load(network.totals[colour])
        for index in range(count):
            at = network.changed[index]
            cell, old = board.cells[at], load(network.features[at, colour])
            new = subtract(old, old)
            if cell.stone == EMPTY:
                for direction in range(4):
                    row = network.lines[table, cell.lines[colour, direction], direction // 2]
                    new = add(new, load(row))
            store(network.features[at, colour], relu(new))
            total = add(total, to_floats(subtract(relu(new), old)))
        store(network.totals[colour], total)


@jit
def _add_weighted(total: Vector, row: Struct, weight: float) -> Vector:
    return add(total, scale(load(row), weight))


@jit_cached(NETWORK, BOARD)
def evaluate(network: Struct, board: Struct) -> int:
    """Return the position's value for the side to move."""
    _update_features(network, board)
    own, other = network.totals[board.colour], network.totals[1 - board.colour]
    first, rest = load(network.first_bias[board.colour]), zeros(FEATURES)
    for index in range(FEATURES):
        first = _add_weighted(first, network.first[0, index], own.items[index])
        rest = _add_weighted(rest, network.first[1, index], other.items[index])
    store(network.hidden, relu(add(first, rest)))
    second = load(network.second_bias)
    for index in range(FEATURES):
        second = _add_weighted(second, network.second[index], network.hidden.items[index])
    store(network.hidden, relu(second))
    value = network.value_bias + sum_items(multiply(relu(second), load(network.value)))
    return int(min(max(value, -MAX_VALUE), MAX_VALUE))


@jit
def prepare_move_scores(network: Struct) -> None:
    """Get ready to score the moves of the position that was evaluated last."""
    own, other = load(network.policy_bias[0]), load(network.policy_bias[1])
    for index in range(FEATURES):
        own = _add_weighted(own, network.policy[0, index], network.hidden.items[index])
        other = _add_weighted(other, network.policy[1, index], network.hidden.items[index])
    store(network.move_weights[0], own)
    store(network.move_weights[1], other)


@jit
def score_move(network: Struct, at: int, colour: int) -> int:
    own = multiply(to_floats(load(network.features[at, colour])), load(network.move_weights[0]))
    other = to_floats(load(network.features[at, 1 - colour]))
    return int(sum_items(add(own, multiply(other, load(network.move_weights[1])))))
