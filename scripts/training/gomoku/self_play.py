"""Plays games from random openings, and records what the tree search thought of each position."""

from typing import Any

import numpy as np

from game.bots.engines.gomoku.board import EMPTY, POINT_CELLS, clear_board
from game.bots.engines.gomoku.patterns import BLOCKED, OWN
from game.bots.engines.jit import Struct, define_struct, jit
from game.rules.gomoku.lines import GRID
from scripts.training.gomoku.tree_search import POINTS, expand, place_stone, search_root

SAMPLE = define_struct(
    policy=(np.float32, POINTS),
    chance=np.float32,
    # 0, OWN or BLOCKED, and the rules, as the side to move sees them; then the other's rules.
    points=(np.uint8, POINTS),
    variants=(np.uint8, 2),
    colour=np.uint8,
)
MAX_STONES = 120
"""A game this long is left unfinished."""
_TD_LAMBDA = 0.75
"""How far a position's target is the next one's, rather than its own search's value."""
_SIZE = GRID.size


@jit
def seed(number: int) -> None:
    np.random.seed(number)


@jit
def _scatter_stones(board: Struct, tree: Struct) -> None:
    """Start a game with a few stones in a random part of the board."""
    clear_board(board)
    side = 3 + int(np.random.random() ** 2 * (_SIZE - 3))
    left, top = np.random.random() * (_SIZE + 1 - side), np.random.random() * (_SIZE + 1 - side)
    for _ in range(int(1.7 + 7 * np.random.random())):
        column = int(left) + int(side * np.random.random())
        at = POINT_CELLS[(int(top) + int(side * np.random.random())) * _SIZE + column]
        if board.cells[at].stone == EMPTY:
            place_stone(board, tree, int(at))


@jit
def play_game(search: Struct, tree: Struct, variants: Any, samples: Any) -> int:
    """Write one game's samples, and return how many there are. `variants` is by colour."""
    board, count = search.board, 0
    _scatter_stones(board, tree)
    while True:
        tree.size = 0
        value = expand(search, tree)
        # Most random openings are won already, and teach little.
        if count == 0 and abs(value) > 0.5 and np.random.random() < 0.8:
            return 0
        if tree.size == 0 or board.stones >= MAX_STONES:
            break
        sample, own = samples[count], board.colour
        for point in range(POINTS):
            stone = board.cells[POINT_CELLS[point]].stone
            sample.points[point] = 0 if stone == EMPTY else OWN if stone == own else BLOCKED
        sample.colour, sample.variants[0], sample.variants[1] = (
            own,
            variants[own],
            variants[1 - own],
        )
        at, value = search_root(search, tree, sample.policy)
        sample.chance, count = (1 + value) / 2, count + 1
        place_stone(board, tree, at)
    chance, colour = (1 + value) / 2, board.colour
    for index in range(count - 1, -1, -1):
        sample = samples[index]
        later = chance if sample.colour == colour else 1 - chance
        sample.chance += _TD_LAMBDA * (later - sample.chance)
        chance, colour = sample.chance, sample.colour
    return count
