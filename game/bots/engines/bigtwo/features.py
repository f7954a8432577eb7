"""The network's inputs for Big Two. They tell which cards are unseen, never who holds them."""

import numpy as np

from game.bots.engines.bigtwo.deal import (
    DIAMONDS,
    PASS_LOCKS,
    get_play_size,
    must_guard,
    select_rank,
)
from game.bots.engines.bigtwo.hand_split import split_hand
from game.bots.engines.cards.move_list import PASS, FeatureAllocator, add_feature
from game.bots.engines.jit import Struct, count_bits, highest_bit, jit, lowest_bit

PLAYS = 9 * 13
_RIVALS = 9
_BUCKETS = np.searchsorted([1, 2, 3, 4, 6, 9, 14, 22], np.arange(53), side="right")

_hand_inputs = FeatureAllocator()
_RANK = _hand_inputs.allocate(13 * 25)
_SET = _hand_inputs.allocate(4 * _RIVALS)
_FIVE = _hand_inputs.allocate(5 * 13)
_TURNS = _hand_inputs.allocate(12)
_WEAK = _hand_inputs.allocate(10 * 4)
_SIZE = _hand_inputs.allocate(19)
_COST = _hand_inputs.allocate(24)
_HIGH_CARD = _hand_inputs.allocate(8)
_LOW_SINGLE = _hand_inputs.allocate(2 * _RIVALS)
_HIGH_SINGLE = _hand_inputs.allocate(2 * _RIVALS)
HAND_FEATURES = _hand_inputs.size

_other_inputs = FeatureAllocator(HAND_FEATURES)
_TABLE = _other_inputs.allocate(3 * 4)
_COUNT = _other_inputs.allocate(3 * 19)
_FEWEST = _other_inputs.allocate(19)
_UNSEEN = _other_inputs.allocate(13 * 5)
_LEAD = _other_inputs.allocate(PLAYS)
_LEADER = _other_inputs.allocate(4 * 19)
_SEAT = _other_inputs.allocate(3 * 4)
_DECLINED = _other_inputs.allocate(3 * 3 * 14)
_MOVE = _other_inputs.allocate(2 * PLAYS)
_MOVE_RIVALS = _other_inputs.allocate(2 * 3 * _RIVALS)
_GAIN = _other_inputs.allocate(2 * 6 * 12)
_THREAT = _other_inputs.allocate(2 * 6 * 9)
_UNSEEN_SUIT = _other_inputs.allocate(4 * 14)
_UNSEEN_HIGH = _other_inputs.allocate(8)
_PLAYS_BY_SIZE = _other_inputs.allocate(3 * 4 * 4)
_LED = _other_inputs.allocate(3 * (9 + 13))
_LATEST = _other_inputs.allocate(3 * (9 + 13))
_SIZE_NOW = _other_inputs.allocate(19)
_FITS = _other_inputs.allocate(4 * 3 * 4)
ALL_FEATURES = _other_inputs.size
_ACES = 44
"""The lowest bit of the aces and twos, whose suits matter most."""


@jit
def get_play_index(play: int) -> int:
    return (play >> 24) * 13 + (play & 15)


@jit
def _count_rivals(unseen: int, cards: int) -> int:
    """Return roughly how many unseen sets beat this one."""
    top, width = highest_bit(cards), count_bits(cards)
    if width == 1:
        return int(_BUCKETS[count_bits(unseen >> top)])
    counts = (unseen & DIAMONDS) + (unseen >> 1 & DIAMONDS)
    counts += (unseen >> 2 & DIAMONDS) + (unseen >> 3 & DIAMONDS)
    enough = (counts + DIAMONDS * (8 - width)) >> 3 & DIAMONDS
    # A pair with the spade beats the other pair of its rank.
    return int(_BUCKETS[count_bits(enough >> (top & ~3) + 4 * (top & 3 == 3))])


@jit
def add_hand_features(
    features: Struct, memo: Struct, hand: int, unseen: int, house: int, offset: int
) -> int:
    """Add the features of one hand, and return its cost."""
    split = memo.splits[split_hand(memo, hand, house, 0)]
    turns = weak = strong = singles = 0
    for rank in range(13):
        count = count_bits(select_rank(hand, rank))
        if count:
            loose = select_rank(split.loose, rank)
            add_feature(features, offset + _RANK + rank * 25 + count * 5 + count_bits(loose))
            if loose:
                singles += loose * (count_bits(loose) == 1)
                rivals = _count_rivals(unseen, loose)
                add_feature(features, offset + _SET + (count_bits(loose) - 1) * _RIVALS + rivals)
                turns, weak, strong = turns + 1, weak + (rivals > 2), strong + (rivals == 0)
    fives = split.chains
    while fives:
        add_feature(features, offset + _FIVE + ((fives >> 4 & 15) - 4) * 13 + (fives & 15))
        turns, fives = turns + 1, fives >> 8
    _add_high_cards(features, hand, offset + _HIGH_CARD)
    _add_ends(features, hand, singles, unseen, offset)
    add_feature(features, offset + _TURNS + min(turns, 11))
    add_feature(features, offset + _WEAK + min(weak, 9) * 4 + min(strong, 3))
    add_feature(features, offset + _SIZE + count_bits(hand))
    add_feature(features, offset + _COST + min(max(split.cost + 200, 0) // 45, 23))
    return int(split.cost)


@jit
def _add_high_cards(features: Struct, cards: int, start: int) -> None:
    cards >>= _ACES
    while cards:
        add_feature(features, start + lowest_bit(cards))
        cards &= cards - 1


@jit
def _add_ends(features: Struct, hand: int, singles: int, unseen: int, offset: int) -> None:
    """Place the two lowest singles, and the two highest cards, among the unseen cards."""
    for place in range(2):
        if singles:
            under = _BUCKETS[count_bits(unseen & (singles & -singles) - 1)]
            add_feature(features, offset + _LOW_SINGLE + place * _RIVALS + under)
            singles &= singles - 1
        if hand:
            top = 1 << highest_bit(hand)
            rivals = _count_rivals(unseen, top)
            add_feature(features, offset + _HIGH_SINGLE + place * _RIVALS + rivals)
            hand -= top


@jit
def get_rules_index(deal: Struct) -> int:
    return int((deal.seats - 2) * 4 + 2 * (deal.house & PASS_LOCKS != 0) + must_guard(deal))


@jit
def extract_features(deal: Struct, moves: Struct, memo: Struct) -> None:
    hand, unseen, fewest = deal.hands[deal.turn], 0, 18
    for seat in range(deal.seats):
        if seat != deal.turn:
            unseen |= deal.hands[seat]
            fewest = min(fewest, count_bits(deal.hands[seat]))
    # Two players leave cards undealt, and a seat cannot tell them from its opponent's.
    unseen |= deal.undealt
    _add_situation_features(deal, moves.situation, unseen, fewest)
    cost, leads = memo.splits[split_hand(memo, hand, deal.house, 0)].cost, int(deal.lead == PASS)
    for index in range(moves.count):
        features, cards, play = moves.features[index], moves.cards[index], moves.plays[index]
        features.count = 0
        gain = cost - add_hand_features(features, memo, hand - cards, unseen, deal.house, 0)
        size = get_play_size(play)
        add_feature(features, _MOVE + leads * PLAYS + get_play_index(play))
        add_feature(features, _GAIN + (leads * 6 + size) * 12 + min(max(gain + 260, 0) // 35, 11))
        add_feature(features, _THREAT + (leads * 6 + size) * 9 + min(fewest, 8))
        for step in range(deal.seats - 1 if size else 0):
            left = count_bits(deal.hands[(deal.turn + 1 + step) % deal.seats]) - size
            if left <= 2:
                fits = max(left, -1) + 1
                add_feature(features, _FITS + ((min(size, 4) - 1) * 3 + step) * 4 + fits)
        if 0 < size < 5:
            rivals = _count_rivals(unseen, cards)
            add_feature(features, _MOVE_RIVALS + (leads * 3 + size - 1) * _RIVALS + rivals)


@jit
def _add_situation_features(deal: Struct, situation: Struct, unseen: int, fewest: int) -> None:
    situation.count = 0
    add_feature(situation, _TABLE + get_rules_index(deal))
    add_feature(situation, _FEWEST + fewest)
    add_feature(situation, _LEAD + get_play_index(deal.lead))
    if deal.lead != PASS:
        behind = (deal.turn - deal.leader) % deal.seats
        add_feature(situation, _LEADER + behind * 19 + count_bits(deal.hands[deal.leader]))
    for rank in range(13):
        add_feature(situation, _UNSEEN + rank * 5 + count_bits(select_rank(unseen, rank)))
    for suit in range(4):
        add_feature(situation, _UNSEEN_SUIT + suit * 14 + count_bits(unseen & DIAMONDS << suit))
    _add_high_cards(situation, unseen, _UNSEEN_HIGH)
    add_feature(situation, _SIZE_NOW + count_bits(deal.hands[deal.turn]))
    for step in range(deal.seats - 1):
        other = (deal.turn + 1 + step) % deal.seats
        add_feature(situation, _COUNT + step * 19 + count_bits(deal.hands[other]))
        status = (deal.passed >> other & 1) * 2 + (deal.has_played >> other & 1)
        add_feature(situation, _SEAT + step * 4 + status)
        for group in range(3):
            declined = deal.declined[other, group]
            add_feature(situation, _DECLINED + (step * 3 + group) * 14 + declined)
        if deal.has_played >> other & 1:
            _add_history_features(deal, situation, other, step)


@jit
def _add_history_features(deal: Struct, situation: Struct, other: int, step: int) -> None:
    for start, play in ((_LED, deal.led[other]), (_LATEST, deal.latest[other])):
        if play != PASS:
            add_feature(situation, start + step * (9 + 13) + (play >> 24))
            add_feature(situation, start + step * (9 + 13) + 9 + (play & 15))
    for size in range(4):
        count = min(deal.plays_by_size[other, size], 4)
        if count:
            add_feature(situation, _PLAYS_BY_SIZE + (step * 4 + size) * 4 + count - 1)
