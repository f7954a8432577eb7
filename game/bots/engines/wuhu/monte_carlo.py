"""Plain Monte Carlo tree search, the arena's yardstick: UCT, with uniformly random play-outs."""

import math
import time

import numpy as np

from game.bots.engines.compiling import Struct, compiled, entry, layout, new
from game.bots.engines.wuhu.notation import encode, write_position
from game.bots.engines.wuhu.position import (
    MOST_MOVES,
    NOBODY,
    OVER,
    POSITION,
    list_moves,
    make_move,
)
from game.bots.wuhu import state_of
from game.rules.wuhu.gameplay import legal_moves
from game.rules.wuhu.view import View

_MOST_NODES = 2_000_000
_NODE = layout(
    parent=np.int32,
    first=np.int32,
    children=np.int16,
    move=np.int16,
    mover=np.int8,
    visits=np.float32,
    wins=np.float32,
)
_TREE = layout(
    root=POSITION,
    trial=POSITION,
    moves=(np.int64, MOST_MOVES),
    size=np.int64,
    nodes=(_NODE, _MOST_NODES),
)
_tree = new(_TREE)


def choose(view: View, seconds: float, seed: int) -> str:
    deadline, state = time.process_time() + seconds, state_of(view)
    moves = {encode(move): str(move) for move in legal_moves(state)}
    write_position(_tree.root, state)
    _tree.nodes[0], _tree["size"] = np.zeros(1, _NODE)[0], 1
    _grow(_tree, seed)
    while len(moves) > 1 and time.process_time() < deadline:
        _grow(_tree, seed := seed + 1)
    children = _tree.nodes[1 : 1 + len(moves)]
    return moves[children["move"][children["visits"].argmax()]]


@compiled
def _descend(tree: Struct) -> int:
    at, trial = 0, tree.trial
    while trial.stage != OVER and (at == 0 or tree.nodes[at].visits > 0):
        node = tree.nodes[at]
        if node.children == 0:
            if tree.size + MOST_MOVES > _MOST_NODES:
                break
            node.first, node.children = tree.size, list_moves(trial, tree.moves)
            tree.size += node.children
            for place in range(node.children):
                child = tree.nodes[node.first + place]
                child.parent, child.move, child.mover = at, tree.moves[place], trial.turn
                child.children, child.visits, child.wins = 0, 0, 0
        best, reach = -1.0, 2 * math.log(node.visits + 1)
        for place in range(node.first, node.first + node.children):
            wins, visits = tree.nodes[place].wins, tree.nodes[place].visits
            bound = wins / visits + math.sqrt(reach / visits) if visits else 99 + np.random.random()
            if bound > best:
                best, at = bound, place
        make_move(trial, tree.nodes[at].move)
    return at


@entry(_TREE, int)
def _grow(tree: Struct, seed: int) -> int:
    np.random.seed(seed & 0x7FFFFFFF)
    for _ in range(200):
        tree.trial = tree.root
        at, trial = _descend(tree), tree.trial
        while trial.stage != OVER:
            make_move(trial, tree.moves[np.random.randint(list_moves(trial, tree.moves))])
        while at:
            node = tree.nodes[at]
            node.visits += 1
            node.wins += 0.5 if trial.loser == NOBODY else 1.0 * (trial.loser != node.mover)
            at = node.parent
        tree.nodes[0].visits += 1
    return 0
