"""Finds the cheapest way to split a hand into chains and loose sets."""

import numpy as np

from game.bots.doudizhu.hand_split import SET_COST
from game.bots.engines.cards.move_list import MEMO, MEMO_BITS
from game.bots.engines.doudizhu.deal import ONES, count_rank, find_chains, find_ranks, make_card
from game.bots.engines.jit import Struct, count_bits, hash_to_slot, jit, jit_cached, lowest_bit
from game.rules.doudizhu.combinations import MIN_CHAIN_LENGTH
from game.rules.doudizhu.ranks import ACE

MIN_LENGTHS = (0, MIN_CHAIN_LENGTH[1], MIN_CHAIN_LENGTH[2], MIN_CHAIN_LENGTH[3], 99)
_SET_COSTS = np.array(
    [[round(100 * cost) for cost in (*SET_COST.get(n, ()), *[0] * 15)[:15]] for n in range(5)]
)


@jit
def _get_sets_cost(hand: int, carriers: int) -> int:
    """Sum the sets' costs. Each triple, and each of `carriers`, takes a low single or pair free."""
    carriers += count_bits(find_ranks(hand, 3) & ~find_ranks(hand, 4))
    cost, ranks = 0, find_ranks(hand, 1)
    while ranks:
        rank = lowest_bit(ranks) >> 2
        ranks &= ranks - 1
        count = count_rank(hand, rank)
        if carriers and count <= 2 and _SET_COSTS[count, rank] > 0:
            carriers -= 1
        else:
            cost += _SET_COSTS[count, rank]
    return cost


@jit_cached(MEMO, int)
def split_hand(memo: Struct, hand: int) -> int:
    """Return the hand's slot in the memo. `chains` is 1 for each chain + 16 per airplane triple."""
    slot = hash_to_slot(hand, MEMO_BITS)
    if memo.splits[slot].hand == hand:
        return slot
    loose, chains, cost = hand, 0, _get_sets_cost(hand, 0)
    for width in range(1, 4):
        ranks = find_ranks(hand, width)
        length = MIN_LENGTHS[width]
        starts = find_chains(ranks, length)
        while starts:
            low = lowest_bit(starts) >> 2
            starts &= starts - 1
            high = low + length
            while True:
                chain = (ONES & (make_card(high) - make_card(low))) * width
                rest = memo.splits[split_hand(memo, hand - chain)]
                with_chain = rest.chains + 1 + (16 * (high - low) if width == 3 else 0)
                total = rest.cost + 80 - 4 * high - 2 * width * (high - low)
                if width == 3:
                    total += _get_sets_cost(rest.loose, with_chain >> 4)
                    total -= _get_sets_cost(rest.loose, rest.chains >> 4)
                if total < cost:
                    loose, chains, cost = rest.loose, with_chain, total
                if high > ACE or not ranks & make_card(high):
                    break
                high += 1
    stored = memo.splits[slot]
    stored.hand, stored.loose, stored.chains, stored.cost = hand, loose, chains, cost
    return slot
