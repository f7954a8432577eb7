"""Judges Gomoku's moves, those of the swap2 opening included."""

from dataclasses import replace

from game import bots
from game.bots.move_request import History
from game.rules.gomoku.lines import GRID
from game.rules.gomoku.state import Choice, State
from review.analysis import gomoku_threats as threats
from review.analysis import reasons
from review.analysis.analyst import Comparison, Turn
from review.analysis.boards import Assessment, BoardAnalyst

_EARLY_STONES = 10
_STONES_BEFORE_OFFER = (2, 4)
"""In swap2, the next stone completes a position whose colours the opponent then chooses."""
_OFFER_EFFORT = 6
"""The engine tries several offers, and divides its time among them."""


class GomokuAnalyst(BoardAnalyst):
    def compare(self, turn: Turn) -> Comparison:
        return super().compare(turn) if self.is_choice(turn) else self._follow(turn)

    def is_choice(self, turn: Turn) -> bool:
        """Swap2's other opening stones are not judged, since a later one can make up for them."""
        state: State = turn.position
        is_free = state.stage == "opening" and len(state.placed) not in _STONES_BEFORE_OFFER
        return not (is_free or turn.is_forced)

    def find_reason(self, turn: Turn, best: str) -> reasons.Reason | None:
        state: State = turn.position
        if state.stage == "opening":
            return reasons.UNEVEN_OPENING
        if state.stage == "choosing":
            return None if turn.move == Choice.PLACE_TWO else reasons.WORSE_COLOUR
        point, better = GRID.read(turn.move), GRID.read(best)
        after, after_best = threats.place(state, point), self._play(state, best)
        if after is None:
            return reasons.FORBIDDEN_POINT
        if after_best.row:
            return reasons.MISSED_FIVE
        if threats.list_fives(after):
            return None if threats.list_fives(after_best) else reasons.LEFT_FOUR
        if threats.starts_fours(state, better) and not threats.starts_fours(state, point):
            return reasons.MISSED_FOURS
        return _find_allowed_threat(after, after_best)

    def _follow(self, turn: Turn) -> Comparison:
        if turn.position.stage == "opening":
            return Comparison(turn.move, 0.5, 0.5)
        return super().compare(turn)

    def _get_state_phase(self, state: State) -> str:
        return "early" if sum(map(len, state.stones)) < _EARLY_STONES else "late"

    def _search(self, state: State, history: History, seconds: float) -> Assessment:
        if state.stage == "choosing":
            # White moves next, whoever takes that colour.
            white = super()._search(replace(state, stage="playing"), history, seconds).chance
            colours = [str(Choice.TAKE_WHITE), str(Choice.TAKE_BLACK)]
            return Assessment(colours if white >= 0.5 else colours[::-1], max(white, 1 - white))
        if state.stage == "playing":
            return super()._search(state, history, seconds)
        if len(state.placed) not in _STONES_BEFORE_OFFER:
            return Assessment([], 0.5)
        view = self.rules.view(state, state.turn)
        moves = bots.rank_moves(self._build_request(view, history, seconds * _OFFER_EFFORT))
        offer = Turn(state.turn, state, history, moves[0], is_forced=False)
        return Assessment(moves, self._get_chance_after(offer, offer.move, seconds))


def _find_allowed_threat(after: State, after_best: State) -> reasons.Reason | None:
    """Name what the opponent can do after the move, and could not have done after the best one."""
    for has_threat, reason in (
        (threats.has_open_three, reasons.LEFT_THREE),
        (threats.can_win_by_fours, reasons.ALLOWED_FOURS),
        (threats.can_make_double_three, reasons.ALLOWED_DOUBLE_THREE),
    ):
        if has_threat(after):
            return None if has_threat(after_best) else reason
    return None
