"""The lightest way to split a hand into chains and loose sets."""

import numpy as np

from game.bots.doudizhu.splitting import SET_BURDEN
from game.bots.engines.cards.sheet import MEMO, MEMO_BITS
from game.bots.engines.compiling import Struct, compiled, count_bits, entry, lowest_bit, scramble
from game.bots.engines.doudizhu.deal import ONES, held, one, ranks_with, runs
from game.rules.doudizhu.plays import MIN_CHAIN_LENGTH
from game.rules.doudizhu.ranks import ACE

SHORTEST = (0, MIN_CHAIN_LENGTH[1], MIN_CHAIN_LENGTH[2], MIN_CHAIN_LENGTH[3], 99)
_BURDENS = np.array(
    [[round(100 * burden) for burden in (*SET_BURDEN.get(n, ()), *[0] * 15)[:15]] for n in range(5)]
)


@compiled
def _burden_as_sets(hand: int, carriers: int) -> int:
    """Each triple, and each of the other `carriers`, takes the lowest single or pair along."""
    carriers += count_bits(ranks_with(hand, 3) & ~ranks_with(hand, 4))
    burden, ranks = 0, ranks_with(hand, 1)
    while ranks:
        rank = lowest_bit(ranks) >> 2
        ranks &= ranks - 1
        count = held(hand, rank)
        if carriers and count <= 2 and _BURDENS[count, rank] > 0:
            carriers -= 1
        else:
            burden += _BURDENS[count, rank]
    return burden


@entry(MEMO, int)
def split(memo: Struct, hand: int) -> int:
    """Return the hand's slot in the memo. `chains` counts chains, and 16 for an airplane's rank."""
    slot = scramble(hand, MEMO_BITS)
    if memo.splits[slot].hand == hand:
        return slot
    loose, chains, burden = hand, 0, _burden_as_sets(hand, 0)
    for width in range(1, 4):
        ranks = ranks_with(hand, width)
        length = SHORTEST[width]
        starts = runs(ranks, length)
        while starts:
            low = lowest_bit(starts) >> 2
            starts &= starts - 1
            high = low + length
            while True:
                chain = (ONES & (one(high) - one(low))) * width
                rest = memo.splits[split(memo, hand - chain)]
                with_chain = rest.chains + 1 + (16 * (high - low) if width == 3 else 0)
                total = rest.burden + 80 - 4 * high - 2 * width * (high - low)
                if width == 3:
                    total += _burden_as_sets(rest.loose, with_chain >> 4)
                    total -= _burden_as_sets(rest.loose, rest.chains >> 4)
                if total < burden:
                    loose, chains, burden = rest.loose, with_chain, total
                if high > ACE or not ranks & one(high):
                    break
                high += 1
    found = memo.splits[slot]
    found.hand, found.loose, found.chains, found.burden = hand, loose, chains, burden
    return slot
