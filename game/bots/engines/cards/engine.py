"""The card engine: the network picks candidate moves, and play-outs choose between them."""

import math
import time
from collections.abc import Callable, Hashable, Iterator, Sequence
from pathlib import Path
from random import Random
from typing import Any, TypeAlias

import numpy as np

from game.bots.engines.cards import network, playouts
from game.bots.engines.cards.interface import WON
from game.bots.engines.cards.playouts import NO_MOVE
from game.bots.engines.jit import Struct, jit_cached, new_struct
from game.bots.move_request import SearchBudget

NODES_PER_SECOND = 2_500_000
Move: TypeAlias = tuple[int, int]
"""The cards and the play, each in the game's own encoding."""

_MAX_CANDIDATES = 5
_PRIOR_WEIGHT = 40
"""The network's score counts for as much as this many play-outs."""
_REWARD_PER_SCORE = 0.025
_MAX_SCORE_GAP = 7
"""A move that scores this much under the best is not a candidate."""
_BATCH = 8


class CardEngine:
    """One game's search state and compiled play-outs."""

    def __init__(
        self,
        game: str,
        deal_type: np.dtype[Any],
        weights_path: Path,
        get_kind: Callable[[Move], Hashable],
    ) -> None:
        """`get_kind` gives the same value for moves that differ only in their suits."""
        self._get_kind = get_kind
        kind = playouts.make_search_type(deal_type)
        self._replay_history = jit_cached(kind, game=game)(playouts.replay_history)
        self._score_root_moves = jit_cached(kind, int, game=game)(playouts.score_root_moves)
        self._play_out_candidates = jit_cached(kind, int, game=game)(playouts.play_out_candidates)
        self.search = new_struct(kind)
        network.load_weights(self.search.network, weights_path)

    def reset_start(self) -> Struct:
        """Zero the starting deal, and return it for the caller to fill in."""
        for name in self.search.start.dtype.names:
            self.search.start[name] = 0
        return self.search.start

    def replay_history(self, history: Sequence[Move]) -> None:
        """Replay moves from the starting deal, whose hands must hold the cards played in them."""
        self.search.history_length = len(history)
        self.search.history[: len(history)] = np.reshape(history, (-1, 2))
        self._replay_history(self.search)

    def set_hidden_cards(
        self, known: Sequence[int], hidden_per_seat: Sequence[int], hidden: Sequence[int]
    ) -> None:
        """Set each seat's known cards, how many more it holds, and the cards that those may be."""
        search, seats = self.search, len(known)
        search.current.hands[:seats], search.hidden_per_seat[:seats] = known, hidden_per_seat
        search.hidden[: len(hidden)], search.hidden_count = hidden, len(hidden)
        search.seat = search.current.turn

    def score_moves(self, budget: SearchBudget) -> dict[Move, float]:
        """Return the network's score for each move, and seed the play-outs that follow."""
        self._score_root_moves(self.search, Random(budget.seed).getrandbits(31))
        moves = self.search.moves
        columns = (moves[name][: moves.count].tolist() for name in ("cards", "plays", "scores"))
        return {(cards, play): score for cards, play, score in zip(*columns, strict=True)}

    def rank_by_playouts(self, scores: dict[Move, float], budget: SearchBudget) -> list[Move]:
        """Play out the top moves until one is clearly best. Return it, then the rest by score."""
        ranked = sorted(scores, key=scores.__getitem__, reverse=True)
        cutoff = scores[ranked[0]] - _MAX_SCORE_GAP
        candidates = [move for move in ranked[:_MAX_CANDIDATES] if scores[move] > cutoff]
        priors = np.array([scores[move] * _REWARD_PER_SCORE * _PRIOR_WEIGHT for move in candidates])
        rewards = np.empty((0, len(candidates)))
        for _ in self._repeat_within(budget):
            if len(candidates) == 1:
                break
            rewards = np.vstack([rewards, self._play_out_batch(candidates)])
            weight = len(rewards) + _PRIOR_WEIGHT
            means = (priors + rewards.sum(axis=0)) / weight
            spread = ((rewards - rewards[:, [means.argmax()]]) ** 2).sum(axis=0) + 4
            # A move is kept while it might be better than the leader by enough to matter.
            upside = means - means.max() + 2 * np.sqrt(spread) / weight
            kept = [i for i in np.argsort(-means) if upside[i] > 0.01 or i == means.argmax()]
            candidates = [candidates[i] for i in kept]
            priors, rewards = priors[kept], rewards[:, kept]
        return list(dict.fromkeys([candidates[0], *ranked]))

    def estimate_win_chance(self, budget: SearchBudget, max_playouts: int) -> float:
        """Return the share of play-outs that `search.seat` wins from here."""
        rounds = zip(self._repeat_within(budget), range(max_playouts // _BATCH), strict=False)
        return float(np.mean([self._play_out_batch([(NO_MOVE, 0)]) >= WON for _ in rounds]))

    def estimate_chances(
        self, named: dict[str, Move], extra: int, budget: SearchBudget, write: Callable[[Move], str]
    ) -> dict[str, float]:
        """Return the share of play-outs won after each move, all on the same deals.

        The network's `extra` best other moves are added. The result is in the network's order.
        """
        scores, moves = self.score_moves(budget), dict(named)
        seen = {self._get_kind(move) for move in named.values()}
        for move in sorted(scores, key=scores.__getitem__, reverse=True):
            if len(moves) < len(named) + extra and self._get_kind(move) not in seen:
                seen.add(self._get_kind(move))
                moves[write(move)] = move
        texts = sorted(moves, key=lambda text: -scores.get(moves[text], -math.inf))
        candidates = [moves[text] for text in texts]
        rewards = np.vstack([self._play_out_batch(candidates) for _ in self._repeat_within(budget)])
        return dict(zip(texts, (rewards >= WON).mean(axis=0).tolist(), strict=True))

    def _repeat_within(self, budget: SearchBudget) -> Iterator[None]:
        deadline, nodes = time.monotonic() + budget.seconds, budget.seconds * NODES_PER_SECOND
        yield
        while time.monotonic() < deadline if budget.seed is None else self.search.nodes < nodes:
            yield

    def _play_out_batch(self, moves: Sequence[Move]) -> Struct:
        self.search.candidates[: len(moves)] = moves
        rewards, batch = self.search.rewards[: len(moves)], np.empty((_BATCH, len(moves)))
        for row in batch:
            self._play_out_candidates(self.search, len(moves))
            row[:] = rewards
        return batch
