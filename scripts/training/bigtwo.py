"""Train Big Two's network: python -m scripts.training.bigtwo DEALS"""

import sys

import numpy as np

from game.bots.engines.bigtwo import WEIGHTS_PATH
from game.bots.engines.bigtwo.deal import DEAL, GUARD, PAIRWISE
from game.bots.engines.bigtwo.features import (
    HAND_FEATURES,
    PLAYS,
    add_hand_features,
    get_play_index,
    get_rules_index,
)
from game.bots.engines.cards.move_list import PASS, add_feature
from game.bots.engines.jit import Struct, jit, new_struct
from scripts.training.self_play import train


@jit
def deal_cards(deal: Struct, memo: Struct) -> None:
    """Deal at random. Most deals have four players and the default rules."""
    deal.seats = 4 if np.random.random() < 0.8 else np.random.randint(2, 4)
    deal.house = GUARD if np.random.random() < 0.85 else np.random.randint(PAIRWISE)
    deal.lead, deal.is_over, deal.passed, deal.has_played, deal.undealt = PASS, 0, 0, 0, 0
    deal.hands[:], deal.declined[:] = 0, 0
    dealt, lowest = 34 if deal.seats == 2 else 52, 52
    for index, card in enumerate(np.random.permutation(52)):
        if index >= dealt:
            deal.undealt += 1 << card
            continue
        deal.hands[index % deal.seats] += 1 << card
        if card < lowest:
            lowest, deal.turn, deal.opening_card = card, index % deal.seats, 1 << card


@jit
def extract_critic_features(deal: Struct, features: Struct, memo: Struct) -> None:
    features.count, in_play, rest = 0, deal.hands.sum(), 4 * HAND_FEATURES
    for step in range(deal.seats):
        seat = (deal.turn + step) % deal.seats
        hand = deal.hands[seat]
        add_hand_features(features, memo, hand, in_play - hand, deal.house, step * HAND_FEATURES)
        add_feature(features, rest + step * 2 + (deal.has_played >> seat & 1))
    add_feature(features, rest + 8 + get_rules_index(deal))
    add_feature(features, rest + 20 + get_play_index(deal.lead))
    if deal.lead != PASS:
        add_feature(features, rest + 20 + PLAYS + (deal.leader - deal.turn) % deal.seats)


if __name__ == "__main__":
    train(new_struct(DEAL), deal_cards, extract_critic_features, WEIGHTS_PATH, int(sys.argv[1]))
