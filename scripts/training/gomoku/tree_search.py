"""A small Monte Carlo tree search, which gives the network a better policy and value to learn.

It picks root moves as in Danihelka et al., "Policy improvement by planning with Gumbel" (2022).
A value runs from -1 to 1, and is for the side to move.
"""

import math
from typing import Any

import numpy as np

from game.bots.engines.gomoku.board import CELLS, EMPTY, POINT_CELLS, find_threat, update_stone
from game.bots.engines.gomoku.fours import MAX_FOURS, find_win_by_fours
from game.bots.engines.gomoku.moves import CELL_BITS, CELL_MASK, list_moves, select_next_move
from game.bots.engines.gomoku.network import SCALE, evaluate
from game.bots.engines.gomoku.patterns import FORBIDDEN, UNSTOPPABLE, WINNING
from game.bots.engines.gomoku.search import score_moves
from game.bots.engines.jit import Struct, define_struct, jit

POINTS = len(POINT_CELLS)
UNPLAYABLE = -1.0
"""In a policy, the chance of a point that is taken, forbidden, or no answer to a three."""
_CHILDREN = 8
_VISITS_DUE = np.repeat(np.arange(10), [8, 4, 4, 4, 2, 2, 2, 2, 2, 2])
"""Sequential halving: each simulation goes to the best root move that has had this many."""
_SIMULATIONS = len(_VISITS_DUE)
_VALUE_WEIGHT = 8.0
"""What a unit of value adds to a move's log probability."""
_EXPLORATION, _UNTRIED_PENALTY, _PRIOR_WEIGHT = 1.5, 0.1, 0.9
_CELL_POINTS = np.zeros(CELLS, np.int64)
_CELL_POINTS[POINT_CELLS] = np.arange(POINTS)

_EDGE = define_struct(at=np.int32, child=np.int32, visits=np.int32, prior=float, total=float)
_NODE = define_struct(edges=(_EDGE, _CHILDREN), count=int, colour=int, visits=int, total=float)
TREE = define_struct(
    nodes=(_NODE, _SIMULATIONS + 1),
    size=int,
    path=(np.int32, (_SIMULATIONS, 2)),
    root_policy=(float, POINTS),
    stones=(np.int32, POINTS),
)


@jit
def place_stone(board: Struct, tree: Struct, at: int) -> None:
    tree.stones[board.stones] = at
    update_stone(board, at, board.colour, 1)


@jit
def _block_fours(board: Struct, tree: Struct) -> int:
    """Play the forced moves. Return 1 or -1 if the side then to move has won or lost, or else 0."""
    while True:
        own, other = board.colour, 1 - board.colour
        if board.threats[own, WINNING]:
            return 1
        if not board.threats[other, WINNING]:
            return 0
        at = find_threat(board, other, WINNING, 0)
        if board.threats[other, WINNING] > 1 or board.cells[at].threat[own] == FORBIDDEN:
            return -1
        place_stone(board, tree, at)


@jit
def expand(search: Struct, tree: Struct) -> float:
    """Play the forced moves, and return the value. Add a node unless the game is decided."""
    board, moves, is_root = search.board, search.moves[0], tree.size == 0
    result = _block_fours(board, tree)
    if result or find_win_by_fours(board, 0, MAX_FOURS):
        return float(result or 1)
    count = list_moves(board, moves, tree.stones[board.stones - 1])
    is_threatened = board.threats[1 - board.colour, UNSTOPPABLE] > 0
    if count == 0:
        return -1.0 if is_threatened else 0.0
    if is_root and not is_threatened:
        count = 0
        for at in POINT_CELLS:
            if board.cells[at].stone == EMPTY and board.cells[at].threat[board.colour] != FORBIDDEN:
                moves[count] = at
                count += 1
    value = math.tanh(evaluate(search.network, board) / (2 * SCALE))
    score_moves(search, 0, count)
    for point in range(POINTS if is_root else 0):
        tree.root_policy[point] = UNPLAYABLE
    for index in range(count if is_root else 0):
        log_chance = (moves[index] >> CELL_BITS) / SCALE
        point = _CELL_POINTS[moves[index] & CELL_MASK]
        tree.root_policy[point] = math.exp(_PRIOR_WEIGHT * log_chance)
        # With this noise, the best moves are a sample from the policy.
        moves[index] -= int(SCALE * math.log(1e-9 - math.log(1 - np.random.random()))) << CELL_BITS
    node = tree.nodes[tree.size]
    node.count, node.colour, node.visits, node.total = min(count, _CHILDREN), board.colour, 1, value
    for index in range(node.count):
        edge = node.edges[index]
        edge.at, edge.child, edge.visits, edge.total = (
            select_next_move(moves, index, count),
            0,
            0,
            0,
        )
        edge.prior = (moves[index] >> CELL_BITS) / SCALE
    tree.size += 1
    return value


@jit
def _select_edge(node: Struct, visits_due: int) -> int:
    """Select by sequential halving at the root, and by PUCT if `visits_due` is negative."""
    best, best_score = 0, -1e9
    for index in range(node.count):
        edge = node.edges[index]
        value = node.total / node.visits - _UNTRIED_PENALTY
        if edge.visits:
            value = edge.total / edge.visits
        if visits_due < 0:
            bonus = math.exp(edge.prior) * math.sqrt(node.visits) / (1 + edge.visits)
            score = value + _EXPLORATION * bonus
        else:
            score = edge.prior + _VALUE_WEIGHT * value - 1000 * abs(edge.visits - visits_due)
        if score > best_score:
            best, best_score = index, score
    return best


@jit
def _simulate(search: Struct, tree: Struct) -> None:
    board, number, length, stones = search.board, 0, 0, search.board.stones
    while True:
        node = tree.nodes[number]
        index = _select_edge(node, -1 if number else _VISITS_DUE[node.visits - 1])
        tree.path[length, 0], tree.path[length, 1], length = number, index, length + 1
        place_stone(board, tree, node.edges[index].at)
        number = node.edges[index].child
        if not number:
            break
        _block_fours(board, tree)
    size = tree.size
    value = expand(search, tree)
    node.edges[index].child = size if tree.size > size else 0
    for step in range(length):
        node = tree.nodes[tree.path[step, 0]]
        edge = node.edges[tree.path[step, 1]]
        gain = value if node.colour == board.colour else -value
        node.visits, node.total = node.visits + 1, node.total + gain
        edge.visits, edge.total = edge.visits + 1, edge.total + gain
    while board.stones > stones:
        update_stone(board, tree.stones[board.stones - 1], 1 - board.colour, -1)


@jit
def search_root(search: Struct, tree: Struct, policy: Any) -> tuple[int, float]:
    """Search the expanded root, and write a better policy. Return a cell to play, and a value."""
    for _ in range(_SIMULATIONS):
        _simulate(search, tree)
    root, chances = tree.nodes[0], tree.root_policy
    untried = _average_value(tree) - _UNTRIED_PENALTY
    for index in range(root.count):
        edge = root.edges[index]
        chances[_CELL_POINTS[edge.at]] *= math.exp(
            _VALUE_WEIGHT * (edge.total / edge.visits - untried)
        )
    total = 0.0
    for point in range(POINTS):
        total += max(chances[point], 0)
    for point in range(POINTS):
        policy[point] = UNPLAYABLE if chances[point] == UNPLAYABLE else chances[point] / total
    return root.edges[_select_edge(root, _SIMULATIONS)].at, _average_value(tree)


@jit
def _average_value(tree: Struct) -> float:
    """Return the mean value of the root's moves, weighted by the policy."""
    root, weights, total = tree.nodes[0], 1e-30, 0.0
    for index in range(root.count):
        edge = root.edges[index]
        weight = tree.root_policy[_CELL_POINTS[edge.at]]
        weights, total = weights + weight, total + weight * edge.total / edge.visits
    return total / weights
