"""Plays deals with the policy, and records the decisions at which it was in doubt."""

import math
from typing import Any

import numpy as np

from game.bots.engines.cards import interface
from game.bots.engines.cards.move_list import FEATURES, MEMO, MOVE_LIST, PASS, add_feature
from game.bots.engines.cards.network import INPUTS, OUTPUTS, score_moves
from game.bots.engines.jit import Struct, define_struct, jit

DEALS_PER_BATCH = 16
SEATS = OUTPUTS // 2
"""An outcome has each seat's chance of winning, and then the rest of each seat's payoff."""
_MAX_DECISIONS = 52 * SEATS
_DRAWS = 12
"""Moves drawn at each decision. The different ones among them are its options."""
_REPLIES = INPUTS - 3 * 3 * 5
"""The last inputs, which are the critic's."""

# Each list of features starts with the `seen` ones, which are all that the policy gets.
_OPTION = define_struct(
    features=FEATURES,
    seen=np.int64,
    chance=np.float64,
    score=np.float64,
    outcome=(np.float64, OUTPUTS),
    advantage=np.float64,
)
_DECISION = define_struct(
    situation=FEATURES,
    seen=np.int64,
    seat=np.int64,
    chosen=np.int64,
    count=np.int64,
    options=(_OPTION, _DRAWS),
)
_DEAL_RECORD = define_struct(
    seats=np.int64,
    count=np.int64,
    outcome=(np.float64, OUTPUTS),
    decisions=(_DECISION, _MAX_DECISIONS),
)


def make_batch_type(deal: np.dtype[Any]) -> np.dtype[Any]:
    return define_struct(
        deal=deal,
        trial=deal,
        moves=MOVE_LIST,
        replies=MOVE_LIST,
        memo=MEMO,
        drawn=(np.int64, _DRAWS),
        records=(_DEAL_RECORD, DEALS_PER_BATCH),
    )


@jit
def play_deal(batch: Struct, record: Struct, policy: Struct, add_hidden_hands: Any) -> None:
    deal, moves, drawn = batch.deal, batch.moves, batch.drawn
    record.seats, record.count = deal.seats, 0
    while not deal.is_over:
        interface.list_moves(deal, moves, batch.memo)
        chosen = 0
        if moves.count > 1:
            interface.extract_features(deal, moves, batch.memo)
            _draw_moves(moves, score_moves(policy, moves), drawn)
            chosen = drawn[np.random.randint(_DRAWS)]
            if drawn[0] != drawn[_DRAWS - 1]:
                decision = record.decisions[record.count]
                record.count += 1
                _record_decision(batch, decision, chosen)
                add_hidden_hands(deal, decision.situation, batch.memo)
        interface.make_move(deal, moves.cards[chosen], moves.plays[chosen])
    for seat in range(deal.seats):
        payoff = interface.get_payoff(deal, seat)
        record.outcome[seat] = payoff >= interface.WON
        record.outcome[SEATS + seat] = payoff - 2 * record.outcome[seat]


@jit
def _draw_moves(moves: Struct, best: int, drawn: Struct) -> None:
    """Draw moves by the softmax of their scores, at even steps so that few draws are enough."""
    top, total = moves.scores[best], 0.0
    for index in range(moves.count):
        total += math.exp(moves.scores[index] - top)
    index, reached, offset = 0, math.exp(moves.scores[0] - top), np.random.random()
    for draw in range(_DRAWS):
        while reached < total * (draw + offset) / _DRAWS and index + 1 < moves.count:
            index += 1
            reached += math.exp(moves.scores[index] - top)
        drawn[draw] = index


@jit
def _record_decision(batch: Struct, decision: Struct, chosen: int) -> None:
    moves = batch.moves
    decision.situation, decision.seen = moves.situation, moves.situation.count
    decision.seat, decision.count, previous = batch.deal.turn, 0, -1
    for draw in range(_DRAWS):
        index = batch.drawn[draw]
        if index != previous:
            option = decision.options[decision.count]
            option.features, option.seen = moves.features[index], moves.features[index].count
            option.chance, option.score = 0, moves.scores[index]
            _add_replies(batch, option.features, index)
            if index == chosen:
                decision.chosen = decision.count
            decision.count, previous = decision.count + 1, index
        decision.options[decision.count - 1].chance += 1 / _DRAWS


@jit
def _add_replies(batch: Struct, features: Struct, index: int) -> None:
    """Tell the critic in how many ways each other seat could then play, or that it could go out."""
    deal, replies, seat = batch.trial, batch.replies, batch.deal.turn
    batch.trial = batch.deal
    interface.make_move(deal, batch.moves.cards[index], batch.moves.plays[index])
    for step in range(0 if deal.is_over or deal.lead == PASS else deal.seats - 1):
        deal.turn = (seat + 1 + step) % deal.seats
        if deal.turn != deal.leader:
            interface.list_moves(deal, replies, batch.memo)
            ways = min(replies.count - (replies.plays[0] == PASS), 3)
            for reply in range(replies.count):
                ways = 4 if replies.cards[reply] == deal.hands[deal.turn] else ways
            role = seat if deal.seats == 3 else 0
            add_feature(features, _REPLIES + (role * 3 + step) * 5 + ways)
