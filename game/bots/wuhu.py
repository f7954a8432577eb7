"""A Wuhu Qi player that looks a few moves ahead, and counts stones and near-patterns."""

import math
from random import Random

from game.rules.boards import COLOURS, Colour
from game.rules.wuhu.gameplay import legal_moves, play
from game.rules.wuhu.moves import Step, read_move
from game.rules.wuhu.patterns import GRID, PATTERNS
from game.rules.wuhu.state import State
from game.rules.wuhu.view import View

_DEPTH = {"placing": 2, "removing": 3, "moving": 4}
_WON = 1000
# By the stones that a pattern still lacks.
_NEARNESS = (0.2, 0.3, 0.08, 0.02, 0.0, 0.0)


def rank_moves_loosely(view: View, dice: Random) -> list[str]:
    """As a beginner: it takes a stone that is on offer and stops the next, but plans nothing."""
    return _rank(view, dice, depth=1, blur=0.6)


def rank_moves(view: View, dice: Random) -> list[str]:
    # A little chance, so that one winning line does not win for ever.
    return _rank(view, dice, _DEPTH[view.stage] - 1, blur=0.03)


def _rank(view: View, dice: Random, depth: int, blur: float) -> list[str]:
    state = state_of(view)
    values = {
        str(move): _search(play(state, move), state.turn, depth, -math.inf, math.inf)
        for move in legal_moves(state)
    }
    return sorted(values, key=lambda move: values[move] + dice.uniform(0, blur), reverse=True)


def state_of(view: View) -> State:
    last_steps = (read_move(text) if text else None for text in view.last_steps)
    return State(
        folk=view.folk,
        stage=view.stage,
        turn=COLOURS.index(view.colour),
        live=tuple(frozenset(map(GRID.read, names)) for names in (view.black, view.white)),
        marked=tuple(frozenset(map(GRID.read, names)) for names in view.marked),
        unplaced=view.unplaced,
        owed=view.owed,
        last_steps=tuple(step if isinstance(step, Step) else None for step in last_steps),
        quiet_steps=view.quiet_steps,
    )


def _search(state: State, side: Colour, depth: int, alpha: float, beta: float) -> float:
    if state.stage == "over":
        return 0 if state.loser is None else (_WON + depth) * (-1 if state.loser == side else 1)
    if depth == 0:
        return _worth(state, side) - _worth(state, 1 - side)
    for move in legal_moves(state):
        value = _search(play(state, move), side, depth - 1, alpha, beta)
        if state.turn == side:
            alpha = max(alpha, value)
        else:
            beta = min(beta, value)
        if alpha >= beta:
            break
    return alpha if state.turn == side else beta


def _worth(state: State, side: Colour) -> float:
    own = state.live[side]
    blocked = state.live[1 - side].union(*state.marked)
    prospects = (_NEARNESS[len(p.points - own)] for p in PATTERNS if p.points.isdisjoint(blocked))
    owed = state.owed if state.turn == side else 0
    return len(own) + state.unplaced[side] + owed + sum(prospects)
