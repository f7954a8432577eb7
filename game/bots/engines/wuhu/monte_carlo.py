"""A baseline opponent for the arena: Monte Carlo tree search (UCT) with random play-outs."""

import math
import time

import numpy as np

from game.bots.engines.jit import Struct, define_struct, jit, jit_cached, new_struct
from game.bots.engines.wuhu.position import (
    MAX_MOVES,
    NOBODY,
    OVER,
    POSITION,
    encode_move,
    list_moves,
    make_move,
    write_position,
)
from game.bots.wuhu import build_state
from game.rules.wuhu.gameplay import legal_moves
from game.rules.wuhu.view import View

_MAX_NODES = 2_000_000
_NODE = define_struct(
    parent=np.int32,
    first=np.int32,
    children=np.int16,
    move=np.int16,
    mover=np.int8,
    visits=np.float32,
    wins=np.float32,
)
_TREE = define_struct(
    root=POSITION,
    trial=POSITION,
    moves=(np.int64, MAX_MOVES),
    size=np.int64,
    nodes=(_NODE, _MAX_NODES),
)
_tree = new_struct(_TREE)


def choose_move(view: View, seconds: float, seed: int) -> str:
    deadline, state = time.process_time() + seconds, build_state(view)
    moves = {encode_move(move): str(move) for move in legal_moves(state)}
    write_position(_tree.root, state)
    _tree.nodes[0], _tree["size"] = np.zeros(1, _NODE)[0], 1
    _grow_tree(_tree, seed)
    while len(moves) > 1 and time.process_time() < deadline:
        _grow_tree(_tree, seed := seed + 1)
    children = _tree.nodes[1 : 1 + len(moves)]
    return moves[children["move"][children["visits"].argmax()]]


@jit
def _select_leaf(tree: Struct) -> int:
    at, trial = 0, tree.trial
    while trial.stage != OVER and (at == 0 or tree.nodes[at].visits > 0):
        node = tree.nodes[at]
        if node.children == 0:
            if tree.size + MAX_MOVES > _MAX_NODES:
                break
            node.first, node.children = tree.size, list_moves(trial, tree.moves)
            tree.size += node.children
            for index in range(node.children):
                child = tree.nodes[node.first + index]
                child.parent, child.move, child.mover = at, tree.moves[index], trial.turn
                child.children, child.visits, child.wins = 0, 0, 0
        best, reach = -1.0, 2 * math.log(node.visits + 1)
        for index in range(node.first, node.first + node.children):
            wins, visits = tree.nodes[index].wins, tree.nodes[index].visits
            bound = wins / visits + math.sqrt(reach / visits) if visits else 99 + np.random.random()
            if bound > best:
                best, at = bound, index
        make_move(trial, tree.nodes[at].move)
    return at


@jit_cached(_TREE, int)
def _grow_tree(tree: Struct, seed: int) -> int:
    np.random.seed(seed & 0x7FFFFFFF)
    for _ in range(200):
        tree.trial = tree.root
        at, trial = _select_leaf(tree), tree.trial
        while trial.stage != OVER:
            make_move(trial, tree.moves[np.random.randint(list_moves(trial, tree.moves))])
        while at:
            node = tree.nodes[at]
            node.visits += 1
            node.wins += 0.5 if trial.loser == NOBODY else 1.0 * (trial.loser != node.mover)
            at = node.parent
        tree.nodes[0].visits += 1
    return 0
