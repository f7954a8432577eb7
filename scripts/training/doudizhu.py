"""Train Dou Dizhu's network: python -m scripts.training.doudizhu DEALS"""

import sys

import numpy as np

from game.bots.engines.cards.move_list import PASS, add_feature
from game.bots.engines.doudizhu import WEIGHTS_PATH
from game.bots.engines.doudizhu.deal import DEAL, LANDLORD, NO_WILD, SEATS, make_card
from game.bots.engines.doudizhu.features import (
    ALL_FEATURES,
    HAND_FEATURES,
    add_hand_features,
)
from game.bots.engines.doudizhu.hand_split import split_hand
from game.bots.engines.jit import Struct, jit
from scripts.training.cards.self_play import Game, train


@jit
def deal_cards(deal: Struct, memo: Struct) -> None:
    """Deal at random. In half of the deals the landlord gets the best hand, as after bidding."""
    deal.seats, deal.turn, deal.lead, deal.is_over, deal.doublings = SEATS, LANDLORD, PASS, 0, 0
    deal.hands[:], deal.declined[:], deal.declined_shapes[:] = 0, 0, 0
    deal.led[:], deal.latest[:], deal.played[:] = 0, 0, 0
    deal.wild = np.random.randint(13) if np.random.random() < 0.12 else NO_WILD
    deck = [make_card(card // 4 if card < 53 else 14) for card in np.random.permutation(54)]
    for index in range(51):
        deal.hands[index % SEATS] += deck[index]
    if np.random.random() < 0.5:
        best = np.argmin(
            np.array([memo.splits[split_hand(memo, hand)].cost for hand in deal.hands])
        )
        deal.hands[LANDLORD], deal.hands[best] = deal.hands[best], deal.hands[LANDLORD]
    deal.kitty = sum(deck[51:])
    deal.hands[LANDLORD] += deal.kitty


@jit
def add_hidden_hands(deal: Struct, features: Struct, memo: Struct) -> None:
    for step in range(1, SEATS):
        seat = (deal.turn + step) % SEATS
        enemies = deal.hands[1] + deal.hands[2] if seat == LANDLORD else deal.hands[LANDLORD]
        # The enemy that plays next, the one that plays last, and a partner have their own inputs.
        block = step if LANDLORD in (seat, deal.turn) else 0
        offset = ALL_FEATURES + block * HAND_FEATURES
        add_hand_features(features, memo, deal.hands[seat], enemies, deal.wild, offset)
    add_feature(features, ALL_FEATURES + 3 * HAND_FEATURES + min(deal.doublings, 4))


if __name__ == "__main__":
    train(Game(DEAL, ALL_FEATURES, deal_cards, add_hidden_hands), int(sys.argv[1]), WEIGHTS_PATH)
