"""Finds the cheapest way to split a hand into five-card plays and loose sets."""

from game.bots.engines.bigtwo.deal import FLUSH_BY_SUIT, NO_TWOS, STRAIGHT, select_rank
from game.bots.engines.bigtwo.fives import encode_five, list_fives
from game.bots.engines.cards.move_list import MEMO, MEMO_BITS
from game.bots.engines.jit import Struct, count_bits, hash_to_slot, jit_cached


@jit_cached(MEMO, int, int, int)
def split_hand(memo: Struct, hand: int, house: int, depth: int) -> int:
    """Return the hand's slot in the memo. `chains` has a byte for each five: kind and height."""
    key = hand | (house & (NO_TWOS | FLUSH_BY_SUIT)) << 52
    slot = hash_to_slot(key, MEMO_BITS)
    if memo.splits[slot].hand == key:
        return slot
    loose, chains, cost = hand, 0, 0
    for rank in range(13):
        count = count_bits(select_rank(hand, rank))
        if count:
            # A high set wins a lead back.
            cost += 120 - 15 * (count - 1) - rank * rank * rank * (9 + 2 * (count > 1)) // 100
    fives = memo.scratch[depth + 1]
    for index in range(list_fives(hand, house, fives) if count_bits(hand) >= 5 else 0):
        play = encode_five(fives[index], house)
        rest = memo.splits[split_hand(memo, hand - fives[index], house, depth + 1)]
        total = rest.cost + 60 - 18 * ((play >> 24) - STRAIGHT) - (play & 15)
        if total < cost:
            loose, cost = rest.loose, total
            chains = rest.chains << 8 | play >> 24 << 4 | play & 15
    stored = memo.splits[slot]
    stored.hand, stored.loose, stored.chains, stored.cost = key, loose, chains, cost
    return slot
