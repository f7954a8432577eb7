"""Reviews a match move by move, and sums up each seat's play."""

from collections import Counter
from collections.abc import Sequence
from itertools import islice
from typing import Any

import msgspec

from game import bots
from game.records.verifier import ReplayedMatch
from game.rules.interface import Seat
from review.analysis.analyst import Analyst, Turn
from review.analysis.bigtwo import BigTwoAnalyst
from review.analysis.doudizhu import DouDizhuAnalyst
from review.analysis.gomoku import GomokuAnalyst
from review.analysis.marks import Mark, MoveReview, choose_mark, compute_accuracy
from review.analysis.wuhu import WuhuAnalyst

ANALYSTS: dict[str, type[Analyst]] = {
    "doudizhu": DouDizhuAnalyst,
    "bigtwo": BigTwoAnalyst,
    "gomoku": GomokuAnalyst,
    "wuhu": WuhuAnalyst,
}
_MIN_LOSS_TO_EXPLAIN = 0.01
_BAD_CARDS_SHARE = 0.5
"""Cards are bad if best play wins less than this share of what an average hand wins."""


class SeatSummary(msgspec.Struct, frozen=True):
    accuracy: int
    choices: int
    marks: dict[Mark, int]
    cards_chance: float | None
    """At cards, the chance with best play as the play began."""
    bad_cards: bool


def can_review(game: str) -> bool:
    return game in ANALYSTS and bots.has_engine(game)


class MatchReviewer:
    """A move's review depends only on what its maker had seen, the move and the seed.

    So moves can be reviewed in any order, and in different processes. `effort` scales the work.
    """

    def __init__(self, match: ReplayedMatch, seed: int, effort: float = 1) -> None:
        self._match = match
        self.analyst = ANALYSTS[match.rules.name](match.rules, seed, effort)

    def review_move(self, ply: int, with_good_moves: bool = False) -> MoveReview:
        turn, analyst = self.get_turn(ply), self.analyst
        comparison, is_choice = analyst.compare(turn), analyst.is_choice(turn)
        is_worse = is_choice and comparison.loss >= _MIN_LOSS_TO_EXPLAIN
        reason = analyst.find_reason(turn, comparison.best) if is_worse else None
        mark = choose_mark(round(comparison.loss, 3), reason.least_mark if reason else None)
        good_moves = []
        if mark and with_good_moves:
            found = [comparison.best, *analyst.find_good_moves(turn, comparison)]
            good_moves = [move for move in dict.fromkeys(found) if move != turn.move]
        return MoveReview(
            seat=turn.seat,
            move=turn.move,
            best=comparison.best,
            chance=round(float(comparison.chance), 3),
            loss=round(float(min(comparison.loss, comparison.chance)), 3),
            mark=mark,
            chance_after=round(float(comparison.chance_after), 3),
            reason=reason.text if reason and mark else None,
            forced=not is_choice,
            good_moves=tuple(good_moves),
        )

    def get_turn(self, ply: int) -> Turn:
        rules, state, history = self._match.rules, self._match.states[ply], self._match.history
        seat, move = history[ply]
        position = state if rules.is_board_game else rules.view(state, seat)
        is_forced = len(list(islice(rules.legal_moves(state), 2))) == 1
        return Turn(seat, position, history[:ply], move, is_forced)


def summarise_seats(match: ReplayedMatch, moves: Sequence[MoveReview]) -> list[SeatSummary]:
    rules = match.rules
    seats = 2 if rules.is_board_game else len(rules.view(match.states[0], None).counts)
    summaries = []
    for seat in range(seats):
        own = [move for move in moves if move.seat == seat]
        chance = None if rules.is_board_game else _get_cards_chance(match, moves, seat)
        average = 0.5 if rules.has_teams else 1 / seats
        summary = SeatSummary(
            accuracy=compute_accuracy(moves, seat),
            choices=sum(not move.forced for move in own),
            marks=dict(Counter(move.mark for move in own if move.mark)),
            cards_chance=chance,
            bad_cards=chance is not None and chance < _BAD_CARDS_SHARE * average,
        )
        summaries.append(summary)
    return summaries


def _get_cards_chance(
    match: ReplayedMatch, moves: Sequence[MoveReview], seat: Seat
) -> float | None:
    """Return the chance at the seat's first turn after any bids and doubles."""
    for state, move in zip(match.states, moves, strict=False):
        if move.seat == seat and getattr(state, "stage", "playing") == "playing":
            return move.chance
    return None


def serialize_review(match: ReplayedMatch, moves: Sequence[MoveReview]) -> dict[str, Any]:
    """Return a whole review as JSON's types, as the command prints it."""
    seats = summarise_seats(match, moves)
    data = {"accuracy": [seat.accuracy for seat in seats], "moves": moves, "seats": seats}
    return dict(msgspec.to_builtins(data))
