"""Samples the hidden cards, and plays each sampled deal to the end.

In a play-out, every seat makes the network's best move, knowing only what that seat could see.
`CardEngine` compiles the public functions here, once for each game.
"""

import math
from typing import Any

import numpy as np

from game.bots.engines.cards import interface
from game.bots.engines.cards.move_list import MAX_MOVES, MEMO, MOVE_LIST
from game.bots.engines.cards.network import NETWORK, score_moves
from game.bots.engines.jit import Struct, define_struct, jit

MAX_HISTORY = 256
NO_MOVE = -1
_DRAWS_PER_SAMPLE = 4
"""Deals drawn for each sample. The one kept tends to explain the other seats' moves best."""
_MIN_LIKELIHOOD = 0.15
"""The likelihood of a move that the network rejects, where its favourite has 1."""


def make_search_type(deal: np.dtype[Any]) -> np.dtype[Any]:
    return define_struct(
        network=NETWORK,
        moves=MOVE_LIST,
        memo=MEMO,
        nodes=np.int64,
        # The hands of `current` hold the known cards, and those of `start` the cards played since.
        current=deal,
        start=deal,
        sample=deal,
        best_draw=deal,
        trial=deal,
        seat=np.int64,
        history=(np.int64, (MAX_HISTORY, 2)),
        history_length=np.int64,
        hidden=(np.int64, 54),
        hidden_count=np.int64,
        hidden_per_seat=(np.int64, 4),
        candidates=(np.int64, (MAX_MOVES, 2)),
        rewards=(np.float64, MAX_MOVES),
    )


def score_root_moves(search: Struct, seed: int) -> int:
    """Seed the sampling, then list and score the moves. The scores are the same for any sample."""
    np.random.seed(seed)
    search.nodes = 0
    _deal_hidden(search)
    interface.list_moves(search.sample, search.moves, search.memo)
    return _score_position(search, search.sample)


def play_out_candidates(search: Struct, count: int) -> int:
    """Play each candidate move to the end of one sampled deal, and store its reward."""
    _sample_deal(search)
    deal, moves = search.trial, search.moves
    for index in range(count):
        search.trial = search.sample
        if search.candidates[index, 0] != NO_MOVE:
            interface.make_move(deal, search.candidates[index, 0], search.candidates[index, 1])
        while not deal.is_over:
            interface.list_moves(deal, moves, search.memo)
            best = _score_position(search, deal) if moves.count > 1 else 0
            interface.make_move(deal, moves.cards[best], moves.plays[best])
        search.rewards[index] = interface.get_payoff(deal, search.seat)
    search.nodes += 20
    return 0


def replay_history(search: Struct) -> int:
    """Compute `current` from `start` and the history. Hands are padded so that none runs out."""
    search.current = search.start
    for seat in range(search.current.seats):
        search.current.hands[seat] += 1 << 61
    for ply in range(search.history_length):
        interface.make_move(search.current, search.history[ply, 0], search.history[ply, 1])
    return 0


@jit
def _score_position(search: Struct, deal: Struct) -> int:
    search.nodes += search.moves.count + 2
    interface.extract_features(deal, search.moves, search.memo)
    return score_moves(search.network, search.moves)


@jit
def _deal_hidden(search: Struct) -> None:
    search.sample = search.current
    deal, hidden, left = search.sample, search.hidden, search.hidden_count
    for seat in range(deal.seats):
        for _ in range(search.hidden_per_seat[seat]):
            drawn, left = np.random.randint(left), left - 1
            hidden[drawn], hidden[left] = hidden[left], hidden[drawn]
            deal.hands[seat] += hidden[left]
    for index in range(left):
        deal.undealt += hidden[index]


@jit
def _sample_deal(search: Struct) -> None:
    """Draw several deals, and keep one in proportion to its likelihood, by the Gumbel-max trick."""
    best = -1e9
    for _ in range(_DRAWS_PER_SAMPLE if search.history_length else 1):
        _deal_hidden(search)
        weight = _add_log_likelihood(search, -math.log(1e-12 + np.random.exponential()), best)
        if weight > best:
            best, search.best_draw = weight, search.sample
    search.sample = search.best_draw


@jit
def _add_log_likelihood(search: Struct, weight: float, to_beat: float) -> float:
    """Add the log likelihood of the other seats' moves. Stop early once it is below `to_beat`."""
    search.trial = search.start
    deal, moves = search.trial, search.moves
    deal.undealt = search.sample.undealt
    for seat in range(deal.seats):
        deal.hands[seat] += search.sample.hands[seat]
    for ply in range(search.history_length):
        cards, play = search.history[ply, 0], search.history[ply, 1]
        if weight <= to_beat:
            break
        if deal.turn != search.seat:
            interface.list_moves(deal, moves, search.memo)
            if moves.count > 1 or moves.cards[0] != cards:
                top, fit = moves.scores[_score_position(search, deal)], 0.0
                for index in range(moves.count):
                    if moves.cards[index] == cards:
                        fit = math.exp(0.5 * (moves.scores[index] - top))
                weight += math.log(_MIN_LIKELIHOOD + (1 - _MIN_LIKELIHOOD) * fit)
        interface.make_move(deal, cards, play)
    return weight
