"""Playing rounds, and what they show."""

import math
from dataclasses import dataclass, field
from functools import partial
from statistics import fmean, variance
from typing import Any

from game.arena import openings
from game.arena.interface import Contestant, ContestantError, Turn
from game.bots.request import History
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
    rounds: list[list[int]] = field(default_factory=list)
    """The first side's score in each match."""

    def play_round(self, seed: str) -> None:
        rules, dice = self.rules, openings.SeededRandom(seed)
        state = rules.start(self.options, rules.deal(self.options, dice))
        history: History = ()
        for text in openings.opening(rules, self.options, dice):
            state, history = self._after(state, history, text)
        sides = openings.sides(rules, self.options, rules.view(state, None))
        if not self.mirrored:
            sides = [sides[len(self.rounds) % len(sides)]]
        self.rounds.append([self._play(state, history, seats, dice) for seats in sides])

    def estimate_win_rate(self) -> tuple[float, float, float]:
        """Return the first side's share of wins, a draw being half, and its 95% interval.

        This is Wilson's interval, for as many independent matches as would vary as the rounds do.
        """
        shares = [fmean((1 + _sign(score)) / 2 for score in scores) for scores in self.rounds]
        share, trials = fmean(shares), float(len(shares))
        if len(shares) > 1 and (spread := variance(shares)):
            trials = min(trials * share * (1 - share) / spread, 2 * sum(map(len, self.rounds)))
        centre = (share * trials + _Z**2 / 2) / (trials + _Z**2)
        margin = _Z * math.sqrt(trials * share * (1 - share) + _Z**2 / 4) / (trials + _Z**2)
        return share, max(centre - margin, 0), min(centre + margin, 1)

    def _play(
        self, state: Any, history: History, seats: set[int], dice: openings.SeededRandom
    ) -> int:
        for side in (self.first, self.second):
            side.contestant.begin()
        while (seat := self.rules.turn(state)) is not None:
            side = self.first if seat in seats else self.second
            view, began = self.rules.view(state, seat), side.contestant.clock()
            legal_moves = partial(_legal_moves, self.rules, state)
            turn = Turn(self.rules, view, history, legal_moves, side.seconds, dice.getrandbits(31))
            text = side.contestant.move(turn)
            side.times.append(side.contestant.clock() - began)
            try:
                state, history = self._after(state, history, text)
            except IllegalMove as fault:
                raise ContestantError(f"“{side.name}” played {text!r}: {fault}") from None
        scores = self.rules.scores(state)
        assert scores is not None
        return sum(scores[seat] for seat in seats)

    def _after(self, state: Any, history: History, text: str) -> tuple[Any, History]:
        seat, move = self.rules.turn(state), self.rules.read_move(text)
        assert seat is not None
        return self.rules.play(state, move), (*history, (seat, str(move)))


def _legal_moves(rules: AnyRules, state: object) -> list[str]:
    return [str(move) for move in rules.legal_moves(state)]


def _sign(score: int) -> int:
    return (score > 0) - (score < 0)
