"""Racing the network's favourite moves against each other, until one is clearly the best."""

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from random import Random
from typing import TypeAlias

import numpy as np

from game.bots.engines.cards.playouts import MOST_CANDIDATES, NO_MOVE
from game.bots.engines.compiling import Struct
from game.bots.request import SearchBudget

NODES_A_SECOND = 1_000_000
Move: TypeAlias = tuple[int, int]

_TRUST = 40
"""The network's opinion counts for as much as this many play-outs."""
_SCORE_WORTH = 0.025
"""The reward that one point of the network's score stands for."""
_OUTSIDER = 7
"""A move that scores this much under the best is not tried."""
_BATCH = 8


@dataclass(frozen=True, slots=True)
class Engine:
    """A game's work space, and its compiled `replay`, `survey` and `try_candidates`."""

    search: Struct
    replay: Callable[[Struct], int]
    survey: Callable[[Struct, int], int]
    try_candidates: Callable[[Struct, int], int]

    def recall(self, history: Sequence[Move]) -> None:
        """`start` must be set, with the cards that each seat has played since as its hand."""
        self.search.moves_made = len(history)
        self.search.history[: len(history)] = np.reshape(history, (-1, 2))
        self.replay(self.search)

    def hide(self, known: Sequence[int], lacking: Sequence[int], hidden: Sequence[int]) -> None:
        search = self.search
        search.now.hands[: len(known)], search.lacking[: len(known)] = known, lacking
        search.hidden[: len(hidden)], search.hidden_count = hidden, len(hidden)
        search.seat = search.now.turn

    def scores(self, budget: SearchBudget) -> dict[Move, float]:
        self.survey(self.search, Random(budget.seed).getrandbits(31))
        sheet = self.search.sheet
        columns = (sheet[name][: sheet.count].tolist() for name in ("cards", "plays", "scores"))
        return {(cards, play): score for cards, play, score in zip(*columns, strict=True)}

    def race(self, scores: dict[Move, float], budget: SearchBudget) -> list[Move]:
        """Return the moves, with the winner first."""
        ranked = sorted(scores, key=scores.__getitem__, reverse=True)
        field = [m for m in ranked[:MOST_CANDIDATES] if scores[m] > scores[ranked[0]] - _OUTSIDER]
        totals = np.array([scores[move] * _SCORE_WORTH * _TRUST for move in field])
        rewards = np.empty((0, len(field)))
        for _ in self._rounds(budget):
            if len(field) == 1:
                break
            rewards = np.vstack([rewards, self._play_out(field)])
            weight = len(rewards) + _TRUST
            means = (totals + rewards.sum(axis=0)) / weight
            spread = ((rewards - rewards[:, [means.argmax()]]) ** 2).sum(axis=0) + 4
            # A move stays while it might be better than the leader by enough to matter.
            hope = means - means.max() + 1.5 * np.sqrt(spread) / weight
            staying = [i for i in np.argsort(-means) if hope[i] > 0.02 or i == means.argmax()]
            field, totals, rewards = (
                [field[i] for i in staying],
                totals[staying],
                rewards[:, staying],
            )
        return list(dict.fromkeys([field[0], *ranked]))

    def prospects(self, budget: SearchBudget, most: int) -> float:
        """Return the share of up to `most` play-outs that `seat` wins from here."""
        rounds = zip(self._rounds(budget), range(most // _BATCH), strict=False)
        return float(np.mean([self._play_out([(NO_MOVE, 0)]) > 0 for _ in rounds]))

    def _rounds(self, budget: SearchBudget) -> Iterator[None]:
        deadline, nodes = time.monotonic() + budget.seconds, budget.seconds * NODES_A_SECOND
        yield
        while time.monotonic() < deadline if budget.seed is None else self.search.nodes < nodes:
            yield

    def _play_out(self, moves: Sequence[Move]) -> Struct:
        self.search.candidates[: len(moves)] = moves
        rewards, batch = self.search.rewards[: len(moves)], np.empty((_BATCH, len(moves)))
        for row in batch:
            self.try_candidates(self.search, len(moves))
            row[:] = rewards
        return batch
