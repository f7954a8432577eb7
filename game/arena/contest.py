"""Plays rounds between two contestants, and estimates the first one's win rate."""

import math
from dataclasses import dataclass, field
from functools import partial
from random import Random
from statistics import fmean, variance
from typing import Any

from game.arena import openings
from game.arena.interface import Contestant, ContestantError, Turn
from game.bots.move_request import History
from game.rules.interface import AnyRules
from game.rules.options import Options
from game.rules.refusal import IllegalMove

_Z = 1.96


@dataclass(slots=True)
class Side:
    name: str
    contestant: Contestant
    seconds: float
    times: list[float] = field(default_factory=list)


@dataclass(slots=True)
class Contest:
    rules: AnyRules
    options: Options
    first: Side
    second: Side
    mirrored: bool = True
    with_bidding: bool = False
    rounds: list[list[int]] = field(default_factory=list)
    """The first side's score in each match."""

    def play_round(self, seed: str) -> None:
        rules, rng = self.rules, openings.SeededRandom(seed)
        setup = rules.deal(self.options, rng)
        record = {"format": 1, "game": rules.name, "options": dict(self.options), "setup": setup}
        state = rules.start(self.options, setup)
        history: History = ()
        for text in () if self.with_bidding else openings.choose_opening(rules, self.options, rng):
            state, history = self._apply_move(state, history, text)
        seatings = openings.list_seatings(rules, self.options, rules.view(state, None))
        if not self.mirrored:
            seatings = [seatings[len(self.rounds) % len(seatings)]]
        self.rounds.append([self._play_match(record, state, history, s, rng) for s in seatings])

    def estimate_win_rate(self) -> tuple[float, float, float]:
        """Return the first side's win rate, a draw being half, and the ends of its 95% interval.

        This is Wilson's interval. A round's matches are not independent, so the number of trials is
        estimated from the variance between rounds.
        """
        shares = [fmean((1 + _sign(score)) / 2 for score in scores) for scores in self.rounds]
        share, trials = fmean(shares), float(len(shares))
        if len(shares) > 1 and (spread := variance(shares)):
            trials = min(trials * share * (1 - share) / spread, 2 * sum(map(len, self.rounds)))
        centre = (share * trials + _Z**2 / 2) / (trials + _Z**2)
        margin = _Z * math.sqrt(trials * share * (1 - share) + _Z**2 / 4) / (trials + _Z**2)
        return share, max(centre - margin, 0), min(centre + margin, 1)

    def _play_match(
        self, record: dict[str, Any], state: Any, history: History, seats: set[int], rng: Random
    ) -> int:
        for side in (self.first, self.second):
            side.contestant.start_match()
        while (seat := self.rules.turn(state)) is not None:
            side = self.first if seat in seats else self.second
            view, started = self.rules.view(state, seat), side.contestant.read_clock()
            legal_moves = partial(_list_legal_moves, self.rules, state)
            seed = rng.getrandbits(31)
            turn = Turn(self.rules, view, history, legal_moves, side.seconds, seed, record)
            text = side.contestant.choose_move(turn)
            side.times.append(side.contestant.read_clock() - started)
            try:
                state, history = self._apply_move(state, history, text)
            except IllegalMove as error:
                raise ContestantError(f"“{side.name}” played {text!r}: {error}") from None
        scores = self.rules.scores(state)
        assert scores is not None
        return sum(scores[seat] for seat in seats)

    def _apply_move(self, state: Any, history: History, text: str) -> tuple[Any, History]:
        seat, move = self.rules.turn(state), self.rules.read_move(text)
        assert seat is not None
        return self.rules.play(state, move), (*history, (seat, str(move)))


def _list_legal_moves(rules: AnyRules, state: object) -> list[str]:
    return [str(move) for move in rules.legal_moves(state)]


def _sign(score: int) -> int:
    return (score > 0) - (score < 0)
