"""Ranks Wuhu Qi moves with the search."""

import math
from dataclasses import replace

from game.bots.engines.board_search import NO_LIMIT, limit_search
from game.bots.engines.jit import new_struct
from game.bots.engines.wuhu.endgame_index import MAX_STONES
from game.bots.engines.wuhu.endgames import get_solved_endgames
from game.bots.engines.wuhu.evaluation import load_weights
from game.bots.engines.wuhu.position import encode_move, write_position
from game.bots.engines.wuhu.search import PROVEN, ROOT, SEARCH, WON, search_move
from game.bots.move_request import Evaluation, History, MoveRequest
from game.bots.wuhu import build_state
from game.rules.interface import replace_at
from game.rules.wuhu.gameplay import legal_moves
from game.rules.wuhu.moves import Move, Step, read_move
from game.rules.wuhu.state import State

NODES_PER_SECOND = 1_600_000
_VALUE_PER_LOG_ODDS = 100
_DEPTHS = {"normal": 4, "hard": 40}
_ENDGAMES, _SEARCH = get_solved_endgames(), new_struct(SEARCH)
_SEARCH.weights[:] = load_weights()


def rank_moves(request: MoveRequest) -> list[str]:
    moves = request.view.moves
    return list(moves) if len(moves) == 1 else evaluate_position(request).moves


def evaluate_position(request: MoveRequest) -> Evaluation:
    state = build_state(request.view)
    moves = list(legal_moves(state))
    # Ties are broken at random, so that a player cannot win with the same line every time.
    request.make_rng().shuffle(moves)
    _set_position(state, request.history)
    _SEARCH.use_endgames = request.level == "hard" and not state.folk
    # Depth 1 is always finished, however short the time. That is enough for a solved endgame.
    _SEARCH.nodes, _SEARCH.max_nodes = 0, NO_LIMIT
    value = _search_iteratively(moves, range(1, 2), 0)
    is_small = state.stage == "moving" and sum(map(len, state.live)) <= MAX_STONES
    if not (is_small and _SEARCH.use_endgames):
        with limit_search(_SEARCH, request.budget, NODES_PER_SECOND):
            value = _search_iteratively(moves, range(2, _DEPTHS[request.level]), value)
    log_odds = (
        math.copysign(math.inf, value) if abs(value) > PROVEN else value / _VALUE_PER_LOG_ODDS
    )
    return Evaluation([str(move) for move in moves], log_odds)


def _set_position(state: State, history: History) -> None:
    """Set up the position, and those since the last capture, which the search could repeat."""
    _SEARCH.table.view("i8").fill(0)
    _SEARCH.cutoff_scores.fill(0)
    _SEARCH.line.view("i8").fill(0)
    write_position(_SEARCH.line[ROOT], state)
    for back, (seat, text) in enumerate(history[::-1][: state.quiet_steps], start=1):
        if isinstance(step := read_move(text), Step):
            live = replace_at(state.live, seat, state.live[seat] - {step.point} | {step.source})
            state = replace(state, live=live, turn=seat)
            write_position(_SEARCH.line[ROOT - back], state)


def _search_iteratively(moves: list[Move], depths: range, known_value: int) -> int:
    """Put the best move first, and return its value at the last depth that was finished."""
    for depth in depths:
        best = -WON
        for move in moves[:]:
            value = search_move(_SEARCH, _ENDGAMES, ROOT, encode_move(move), depth, best, WON)
            if _SEARCH.nodes > _SEARCH.max_nodes:
                return known_value
            if value > best:
                best = value
                moves.insert(0, moves.pop(moves.index(move)))
        known_value = best
        if abs(best) > PROVEN:
            break
    return known_value
