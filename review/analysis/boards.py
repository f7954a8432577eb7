"""Judges a board game's move by searching the positions after it and after the best one."""

from abc import abstractmethod
from functools import lru_cache
from typing import Any, NamedTuple

from game import bots
from game.bots.move_request import Evaluation, History
from game.rules.interface import AnyRules
from game.rules.refusal import IllegalMove
from review.analysis.analyst import GOOD_MOVE_LOSS, SECOND_LOOK_LOSS, Analyst, Comparison, Turn
from review.analysis.calibration import MAX_CHANCE, to_chance

GLANCE_SECONDS, FIRST_LOOK_SECONDS, SECOND_LOOK_SECONDS = 0.002, 0.03, 0.07
_MOVES_GLANCED_AT, _ALTERNATIVES_SEARCHED = 10, 3


class Assessment(NamedTuple):
    moves: list[str]
    """Best first."""
    chance: float
    """For the seat on turn."""


class BoardAnalyst(Analyst):
    def __init__(self, rules: AnyRules, seed: int, effort: float) -> None:
        super().__init__(rules, seed, effort)
        # The position after one move is the one before the next.
        self._assess = lru_cache(maxsize=32)(self._search)

    def compare(self, turn: Turn) -> Comparison:
        (best, *_), chance = self._assess(turn.position, turn.history, FIRST_LOOK_SECONDS)
        if turn.move == best:
            return Comparison(best, chance, chance)
        after = self._get_chance_after(turn, turn.move, FIRST_LOOK_SECONDS)
        if chance - after >= SECOND_LOOK_LOSS:
            after = self._get_chance_after(turn, turn.move, SECOND_LOOK_SECONDS)
            if chance < MAX_CHANCE:
                chance = self._get_chance_after(turn, best, SECOND_LOOK_SECONDS)
        return Comparison(turn.move if after > chance else best, max(chance, after), after)

    def find_good_moves(self, turn: Turn, comparison: Comparison) -> list[str]:
        ranked = self._assess(turn.position, turn.history, FIRST_LOOK_SECONDS).moves
        others = [m for m in ranked[:_MOVES_GLANCED_AT] if m not in (turn.move, comparison.best)]
        others.sort(key=lambda move: -self._get_chance_after(turn, move, GLANCE_SECONDS))
        least = max(comparison.chance - GOOD_MOVE_LOSS, comparison.chance - comparison.loss / 2)
        good = []
        for move in others[:_ALTERNATIVES_SEARCHED]:
            if self._get_chance_after(turn, move, FIRST_LOOK_SECONDS) < least:
                break
            good.append(move)
        return good

    def get_phase(self, turn: Turn, move: str) -> str:
        return self._get_state_phase(turn.position)

    def get_side(self, position: Any) -> int:
        return 0

    @abstractmethod
    def _get_state_phase(self, state: Any) -> str: ...

    def _play(self, state: Any, move: str) -> Any:
        return self.rules.play(state, self.rules.read_move(move))

    def _search(self, state: Any, history: History, seconds: float) -> Assessment:
        rules, seat = self.rules, self.rules.turn(state)
        assert seat is not None
        request = self._build_request(rules.view(state, seat), history, seconds)
        evaluation: Evaluation = bots.import_engine(rules.name).evaluate_position(request)
        if scores := rules.scores(self._play(state, evaluation.moves[0])):
            return Assessment(evaluation.moves, _get_result(scores[seat]))
        phase, side = self._get_state_phase(state), self.get_side(state)
        return Assessment(evaluation.moves, to_chance(rules.name, phase, evaluation.value, side))

    def _get_chance_after(self, turn: Turn, move: str, seconds: float) -> float:
        try:
            state = self._play(turn.position, move)
        except IllegalMove:  # An imported match may end with a foul, which loses it.
            return 0
        if scores := self.rules.scores(state):
            return _get_result(scores[turn.seat])
        chance = self._assess(state, (*turn.history, (turn.seat, move)), seconds).chance
        return chance if self.rules.turn(state) == turn.seat else 1 - chance


def _get_result(score: int) -> float:
    return 1 if score > 0 else 0 if score < 0 else 0.5
