"""Train Dou Dizhu's network: python -m scripts.training.doudizhu DEALS"""

import sys

import numpy as np

from game.bots.engines.cards.move_list import PASS, add_feature
from game.bots.engines.doudizhu import WEIGHTS_PATH
from game.bots.engines.doudizhu.deal import DEAL, LANDLORD, NO_WILD, SEATS, make_card
from game.bots.engines.doudizhu.features import (
    HAND_FEATURES,
    add_hand_features,
    get_play_kind,
    get_role,
)
from game.bots.engines.doudizhu.hand_split import split_hand
from game.bots.engines.jit import Struct, jit, new_struct
from scripts.training.self_play import train


@jit
def deal_cards(deal: Struct, memo: Struct) -> None:
    """Deal at random. In half of the deals the landlord gets the best hand, as after bidding."""
    deal.seats, deal.turn, deal.lead, deal.is_over, deal.doublings = SEATS, LANDLORD, PASS, 0, 0
    deal.hands[:], deal.declined[:], deal.led[:] = 0, 0, 0
    deal.wild = np.random.randint(13) if np.random.random() < 0.12 else NO_WILD
    deck = [make_card(card // 4 if card < 53 else 14) for card in np.random.permutation(54)]
    for index in range(51):
        deal.hands[index % SEATS] += deck[index]
    if np.random.random() < 0.5:
        best = np.argmin(
            np.array([memo.splits[split_hand(memo, hand)].cost for hand in deal.hands])
        )
        deal.hands[LANDLORD], deal.hands[best] = deal.hands[best], deal.hands[LANDLORD]
    deal.hands[LANDLORD] += sum(deck[51:])


@jit
def extract_critic_features(deal: Struct, features: Struct, memo: Struct) -> None:
    features.count = 0
    for step in range(SEATS):
        seat = (deal.turn + step) % SEATS
        enemies = deal.hands[1] + deal.hands[2] if seat == LANDLORD else deal.hands[LANDLORD]
        # The hand on turn, the landlord's and the partner's each have their own numbers.
        block = step if deal.turn == LANDLORD or step == 0 else 1 if seat == LANDLORD else 3
        add_hand_features(
            features, memo, deal.hands[seat], enemies, deal.wild, block * HAND_FEATURES
        )
    rest = 4 * HAND_FEATURES
    add_feature(features, rest + get_role(deal))
    add_feature(features, rest + 9 + min(deal.doublings, 4))
    add_feature(features, rest + 14 + get_play_kind(deal.lead) * 15 + (deal.lead & 15))


if __name__ == "__main__":
    train(new_struct(DEAL), deal_cards, extract_critic_features, WEIGHTS_PATH, int(sys.argv[1]))
