"""Judges a card move by playing it out, with the best one, on deals that fit the seat's view."""

from abc import abstractmethod
from collections.abc import Iterable, Sequence

from game import bots
from game.bots.endings import find_sure_wins, put_wins_first
from game.bots.move_request import MoveRequest
from review.analysis import reasons
from review.analysis.analyst import GOOD_MOVE_LOSS, SECOND_LOOK_LOSS, Analyst, Comparison, Turn
from review.analysis.calibration import to_chance, to_log_odds
from review.analysis.card_choice import list_cards

CHOICE_SECONDS, FIRST_LOOK_SECONDS, SECOND_LOOK_SECONDS = 0.04, 0.045, 0.16
_ALTERNATIVES_SEARCHED = 4
_EARLY_CARDS = 15


class CardAnalyst(Analyst):
    _sure_wins: tuple[Turn, list[str]] | None = None

    def compare(self, turn: Turn) -> Comparison:
        if sure_wins := self._find_sure_wins(turn):
            if self._is_among(turn.move, sure_wins):
                return Comparison(turn.move, 1, 1)
            after = self._estimate_chances(turn, [turn.move], SECOND_LOOK_SECONDS)[turn.move]
            best_paid = put_wins_first(self._request(turn, CHOICE_SECONDS), sure_wins)
            return Comparison(best_paid[0], 1, after)
        best = self._choose_move(turn)
        chances = self._estimate_chances(turn, [best, turn.move], FIRST_LOOK_SECONDS)
        if chances[best] - chances[turn.move] >= SECOND_LOOK_LOSS:
            chances = self._estimate_chances(turn, [best, turn.move], SECOND_LOOK_SECONDS)
        best = max((best, turn.move), key=chances.__getitem__)
        return Comparison(best, chances[best], chances[turn.move])

    def find_reason(self, turn: Turn, best: str) -> reasons.Reason | None:
        if len(list_cards(best)) == len(turn.position.hand):
            return reasons.MISSED_GOING_OUT
        if self._find_sure_wins(turn):
            return reasons.MISSED_SURE_WIN
        return self._find_play_reason(turn, best)

    def find_good_moves(self, turn: Turn, comparison: Comparison) -> list[str]:
        if sure_wins := self._find_sure_wins(turn):
            return sure_wins
        compared = [comparison.best, turn.move]
        chances = self._estimate_chances(
            turn, compared, SECOND_LOOK_SECONDS, _ALTERNATIVES_SEARCHED
        )
        least = max(chances[comparison.best] - GOOD_MOVE_LOSS, chances[turn.move] + GOOD_MOVE_LOSS)
        return [move for move, chance in chances.items() if chance >= least]

    def get_phase(self, turn: Turn, move: str) -> str:
        return "early" if len(turn.position.played) < _EARLY_CARDS else "late"

    @abstractmethod
    def _find_play_reason(self, turn: Turn, best: str) -> reasons.Reason | None: ...

    def _request(self, turn: Turn, seconds: float) -> MoveRequest:
        return self._build_request(turn.position, turn.history, seconds)

    def _is_among(self, move: str, others: Iterable[str]) -> bool:
        return self.get_move_key(move) in map(self.get_move_key, others)

    def _choose_move(self, turn: Turn) -> str:
        """Return the hard level's move, spelt as the seat's own if that comes to the same."""
        if turn.is_forced:
            return turn.move
        best = bots.rank_moves(self._request(turn, CHOICE_SECONDS))[0]
        return turn.move if self._is_among(turn.move, [best]) else best

    def _find_sure_wins(self, turn: Turn) -> list[str]:
        """Return the moves that win against every deal. The latest turn's are remembered."""
        if self._sure_wins is None or self._sure_wins[0] is not turn:
            self._sure_wins = turn, find_sure_wins(self._request(turn, CHOICE_SECONDS))
        return self._sure_wins[1]

    def _estimate_chances(
        self, turn: Turn, moves: Sequence[str], seconds: float, extra: int = 0
    ) -> dict[str, float]:
        """Return the chance after each of `moves`, and after the engine's `extra` best others."""
        game, request = self.rules.name, self._request(turn, seconds)
        shares = bots.import_engine(game).estimate_chances(request, [*dict.fromkeys(moves)], extra)
        return {
            move: to_chance(game, self.get_phase(turn, move), to_log_odds(share))
            for move, share in shares.items()
        }
