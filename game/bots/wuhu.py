"""A Wuhu Qi player that looks a few moves ahead, and counts stones and near-patterns."""

import math
from random import Random

from game.rules.boards import COLOURS, Colour
from game.rules.wuhu.gameplay import legal_moves, play
from game.rules.wuhu.moves import Step, read_move
from game.rules.wuhu.patterns import GRID, PATTERNS
from game.rules.wuhu.state import State
from game.rules.wuhu.view import View

_DEPTH_BY_STAGE = {"placing": 2, "removing": 3, "moving": 4}
_WON = 1000
# By the stones that a pattern still lacks.
_PATTERN_VALUES = (0.2, 0.3, 0.08, 0.02, 0.0, 0.0)


def rank_moves_as_beginner(view: View, rng: Random) -> list[str]:
    """Rank moves by looking only one reply ahead, with much noise."""
    return _rank_by_search(view, rng, depth=1, noise=0.6)


def rank_moves(view: View, rng: Random) -> list[str]:
    # A little noise, so that a player cannot win with the same line every time.
    return _rank_by_search(view, rng, _DEPTH_BY_STAGE[view.stage] - 1, noise=0.03)


def _rank_by_search(view: View, rng: Random, depth: int, noise: float) -> list[str]:
    state = build_state(view)
    values = {
        str(move): _alpha_beta(play(state, move), state.turn, depth, -math.inf, math.inf)
        for move in legal_moves(state)
    }
    return sorted(values, key=lambda move: values[move] + rng.uniform(0, noise), reverse=True)


def build_state(view: View) -> State:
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


def _alpha_beta(state: State, side: Colour, depth: int, alpha: float, beta: float) -> float:
    if state.stage == "over":
        return 0 if state.loser is None else (_WON + depth) * (-1 if state.loser == side else 1)
    if depth == 0:
        return _evaluate(state, side) - _evaluate(state, 1 - side)
    for move in legal_moves(state):
        value = _alpha_beta(play(state, move), side, depth - 1, alpha, beta)
        if state.turn == side:
            alpha = max(alpha, value)
        else:
            beta = min(beta, value)
        if alpha >= beta:
            break
    return alpha if state.turn == side else beta


def _evaluate(state: State, side: Colour) -> float:
    own = state.live[side]
    blocked = state.live[1 - side].union(*state.marked)
    values = (
        _PATTERN_VALUES[len(p.points - own)] for p in PATTERNS if p.points.isdisjoint(blocked)
    )
    owed = state.owed if state.turn == side else 0
    return len(own) + state.unplaced[side] + owed + sum(values)
