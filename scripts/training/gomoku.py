"""Refit Gomoku's weights to quick games against itself: python -m scripts.training.gomoku GAMES

Each run starts from the current weights. A position's value is fitted to the search's value and
the game's result, and the ranking of moves to the move that the search chose.
"""

import json
import sys
from collections.abc import Iterator
from random import Random
from typing import Any

import numpy as np
from numpy.typing import NDArray
from tqdm import trange

from game.bots.engines.gomoku import patterns, root_search
from game.bots.engines.gomoku.board import POINT_CELLS, get_cell, update_stone
from game.bots.engines.gomoku.search import PROVEN
from game.bots.engines.jit import Struct
from game.rules.gomoku.lines import GRID
from scripts.training.logistic_regression import fit_log_odds

Array = NDArray[Any]
NODES = 6000
VALUE_SCALE, MOVE_SCALE = 800, 100
"""Stored weights to one unit of log odds."""
_CHOICES = 24


def play_game(search: Struct, rng: Random) -> Iterator[tuple[Array, Array, float]]:
    """Yield each position's codes, its moves' codes with the chosen one first, and its target."""
    column, row = rng.randrange(3, 12), rng.randrange(3, 12)
    near = [GRID.at(column + x, row + y) or 0 for x in range(-3, 4) for y in range(-3, 4)]
    opening = rng.sample(near, rng.randrange(2, 7))
    root_search.set_position(search, [opening[::2], opening[1::2]], len(opening) % 2)
    board, free, seen = search.board, [p for p in GRID.points if p not in opening], []
    value = 0
    while abs(value) < PROVEN and len(free) > 130:
        own = int(board.colour)
        points = root_search.order_moves(search, free)
        search.nodes, search.max_nodes = 0, NODES
        value = root_search.search_iteratively(search, points, 20)
        has_four = board.threats[:, patterns.WINNING].any()
        if not has_four and not board.threats[own, patterns.UNSTOPPABLE]:
            codes = board.cells["code"][POINT_CELLS][:, [own, 1 - own]]
            is_free = np.isin(GRID.points, free)
            seen.append((codes * is_free[:, None], codes[points[:_CHOICES]], own, value))
        free.remove(points[0])
        update_stone(board, get_cell(points[0]), own, 1)
    result = 0.5 if abs(value) < PROVEN else float(value > 0)
    for codes, choices, colour, found in seen:
        won = result if colour == own else 1 - result
        yield codes, choices, 0.35 * won + 0.65 / (1 + np.exp(-np.clip(found / 200, -20, 20)))


def count_terms(codes: Array) -> Array:
    """Return how often each term occurs among one side's codes, then the other's."""
    terms = patterns.TERMS_OF_CODE[codes] + [[0], [patterns.TERMS]]
    return np.bincount(terms[codes > 0].ravel(), minlength=2 * patterns.TERMS).astype(np.float32)


def fit_moves(choices: Array, start: Array) -> Array:
    """Fit the move weights to the chosen moves: softmax regression, by RMSprop."""
    rng = np.random.default_rng(0)
    weights, square, steps = start, np.ones_like(start), 2500
    for step in range(steps):
        batch = choices[rng.integers(len(choices), size=256)]
        terms = patterns.TERMS_OF_CODE[batch] + [[0], [patterns.TERMS]]
        scores = weights[terms].sum(axis=(2, 3))
        odds = np.exp(scores - scores.max(axis=1, keepdims=True))
        errors = np.eye(1, _CHOICES) - odds / odds.sum(axis=1, keepdims=True)
        by_term = np.broadcast_to(errors[:, :, None, None], terms.shape)
        gradient = np.bincount(terms.ravel(), by_term.ravel(), len(weights)) - 0.02 * weights
        square += 0.02 * (gradient**2 - square)
        weights = weights + 0.02 * (1 - step / steps) * gradient / np.sqrt(square + 0.1)
    return weights


def main(games: int) -> None:
    search = root_search.get_search_state("freestyle")
    stored = json.loads(patterns.WEIGHTS_PATH.read_text())
    rng = Random(str(stored))
    samples = [sample for _ in trange(games, mininterval=10) for sample in play_game(search, rng)]
    positions, choices, targets = zip(*samples, strict=True)
    start = np.array(stored["attack"] + stored["defence"]) / MOVE_SCALE
    counts = np.array([count_terms(codes) for codes in positions])
    values = fit_log_odds(counts, targets, np.zeros_like(start), penalty=3) * VALUE_SCALE
    moves = fit_moves(np.array(choices), start) * MOVE_SCALE
    rows = np.round([*np.split(values, 2), *np.split(moves, 2)]).astype(int).tolist()
    lines = (f'"{role}": {json.dumps(row)}' for role, row in zip(patterns.ROLES, rows, strict=True))
    patterns.WEIGHTS_PATH.write_text("{\n" + ",\n".join(lines) + "\n}\n")


if __name__ == "__main__":
    main(int(sys.argv[1]))
