"""Judges Wuhu Qi's moves."""

from game.bots.move_request import History
from game.rules.boards import BLACK
from game.rules.interface import Seat
from game.rules.wuhu.gameplay import legal_moves, play
from game.rules.wuhu.state import State
from review.analysis import reasons
from review.analysis.analyst import Turn
from review.analysis.boards import Assessment, BoardAnalyst

_MOVING_TIME_SHARE = 0.5
"""That phase can be long, and has fewer moves to choose from."""


class WuhuAnalyst(BoardAnalyst):
    def find_reason(self, turn: Turn, best: str) -> reasons.Reason | None:
        played, better = (self._play(turn.position, move) for move in (turn.move, best))
        if _has_new_pattern(better, turn.seat) and not _has_new_pattern(played, turn.seat):
            return reasons.MISSED_PATTERN
        opponent = 1 - turn.seat
        if _can_make_pattern(played, opponent) and not _can_make_pattern(better, opponent):
            return reasons.ALLOWED_PATTERN
        return None

    def get_side(self, position: State) -> int:
        """The engine overrates Black, in both phases."""
        return 1 if position.turn == BLACK else -1

    def _search(self, state: State, history: History, seconds: float) -> Assessment:
        share = _MOVING_TIME_SHARE if state.stage == "moving" else 1
        return super()._search(state, history, seconds * share)

    def _get_state_phase(self, state: State) -> str:
        return "placing" if state.stage == "placing" else "moving"


def _has_new_pattern(state: State, seat: Seat) -> bool:
    return state.turn == seat and state.owed > 0 and bool(state.new_patterns)


def _can_make_pattern(state: State, seat: Seat) -> bool:
    if state.turn != seat or state.owed:
        return False
    return any(_has_new_pattern(play(state, move), seat) for move in legal_moves(state))
