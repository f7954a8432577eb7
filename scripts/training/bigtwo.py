"""Train Big Two's network: python -m scripts.training.bigtwo DEALS"""

import sys

import numpy as np

from game.bots.engines.bigtwo import WEIGHTS_PATH
from game.bots.engines.bigtwo.deal import DEAL, GUARD, PAIRWISE
from game.bots.engines.bigtwo.features import (
    ALL_FEATURES,
    HAND_FEATURES,
    add_hand_features,
)
from game.bots.engines.cards.move_list import PASS, add_feature
from game.bots.engines.jit import Struct, jit
from scripts.training.cards.self_play import Game, train


@jit
def deal_cards(deal: Struct, memo: Struct) -> None:
    """Deal at random. Most deals have four players and the default rules."""
    deal.seats = 4 if np.random.random() < 0.8 else np.random.randint(2, 4)
    deal.house = GUARD if np.random.random() < 0.85 else np.random.randint(PAIRWISE)
    deal.lead, deal.is_over, deal.passed, deal.has_played, deal.undealt = PASS, 0, 0, 0, 0
    deal.hands[:], deal.declined[:], deal.plays_by_size[:] = 0, 0, 0
    deal.led[:], deal.latest[:] = 0, 0
    dealt, lowest = 34 if deal.seats == 2 else 52, 52
    for index, card in enumerate(np.random.permutation(52)):
        if index >= dealt:
            deal.undealt += 1 << card
            continue
        deal.hands[index % deal.seats] += 1 << card
        if card < lowest:
            lowest, deal.turn, deal.opening_card = card, index % deal.seats, 1 << card


@jit
def add_hidden_hands(deal: Struct, features: Struct, memo: Struct) -> None:
    in_play = deal.hands.sum()
    for step in range(deal.seats - 1):
        hand = deal.hands[(deal.turn + 1 + step) % deal.seats]
        offset = ALL_FEATURES + step * HAND_FEATURES
        add_hand_features(features, memo, hand, in_play - hand, deal.house, offset)
    add_feature(features, ALL_FEATURES + 3 * HAND_FEATURES + (deal.has_played >> deal.turn & 1))


if __name__ == "__main__":
    train(Game(DEAL, ALL_FEATURES, deal_cards, add_hidden_hands), int(sys.argv[1]), WEIGHTS_PATH)
