"""From a view and the history to moves in order of merit."""

from dataclasses import replace

from game.bots.engines.budget import NO_LIMIT, limited
from game.bots.engines.compiling import new
from game.bots.engines.wuhu.ending_index import MOST_STONES
from game.bots.engines.wuhu.endings import solved
from game.bots.engines.wuhu.judging import stored_weights
from game.bots.engines.wuhu.notation import encode, write_position
from game.bots.engines.wuhu.search import PROVEN, ROOT, SEARCH, WON, value_of_move
from game.bots.request import History, MoveRequest
from game.bots.wuhu import state_of
from game.rules.interface import replace_at
from game.rules.wuhu.gameplay import legal_moves
from game.rules.wuhu.moves import Move, Step, read_move
from game.rules.wuhu.state import State

NODES_A_SECOND = 1_600_000
_DEPTHS = {"normal": 4, "hard": 40}
_ENDINGS, _SEARCH = solved(), new(SEARCH)
_SEARCH.weights[:] = stored_weights()


def rank_moves(question: MoveRequest) -> list[str]:
    state = state_of(question.view)
    moves = list(legal_moves(state))
    # Chance picks among equals, so that one winning line does not win for ever.
    question.dice().shuffle(moves)
    if len(moves) > 1:
        _set_up(state, question.history)
        _SEARCH.knows_endings = question.level == "hard" and not state.folk
        # However short the time, one round is finished. It settles a solved ending.
        _SEARCH.nodes, _SEARCH.most_nodes = 0, NO_LIMIT
        _deepen(moves, range(1, 2))
        is_small = state.stage == "moving" and sum(map(len, state.live)) <= MOST_STONES
        if not (is_small and _SEARCH.knows_endings):
            with limited(_SEARCH, question.budget, NODES_A_SECOND):
                _deepen(moves, range(2, _DEPTHS[question.level]))
    return [str(move) for move in moves]


def _set_up(state: State, history: History) -> None:
    """Taking back the steps since the last capture gives the positions that could repeat."""
    _SEARCH.table.view("i8").fill(0)
    _SEARCH.successes.fill(0)
    _SEARCH.line.view("i8").fill(0)
    write_position(_SEARCH.line[ROOT], state)
    for back, (seat, text) in enumerate(history[::-1][: state.quiet_steps], start=1):
        if isinstance(step := read_move(text), Step):
            live = replace_at(state.live, seat, state.live[seat] - {step.point} | {step.source})
            state = replace(state, live=live, turn=seat)
            write_position(_SEARCH.line[ROOT - back], state)


def _deepen(moves: list[Move], depths: range) -> None:
    """Put the best move first."""
    for depth in depths:
        best = -WON
        for move in moves[:]:
            value = value_of_move(_SEARCH, _ENDINGS, ROOT, encode(move), depth, best, WON)
            if _SEARCH.nodes > _SEARCH.most_nodes:
                return
            if value > best:
                best = value
                moves.insert(0, moves.pop(moves.index(move)))
        if abs(best) > PROVEN:
            return
