"""Plays of five cards. Where suits do not decide, only the lowest cards of a rank are tried."""

from game.bots.engines.bigtwo.deal import (
    DIAMONDS,
    FLUSH,
    FLUSH_BY_SUIT,
    FOUR_WITH_ONE,
    FULL_HOUSE,
    NO_TWOS,
    STRAIGHT,
    STRAIGHT_FLUSH,
    encode_play,
    select_rank,
)
from game.bots.engines.jit import Struct, count_bits, highest_bit, jit, lowest_bit

# From the lowest, each as the diamonds of its ranks. The last two hold a 2.
_STRAIGHTS = (*(0x11111 << 4 * low for low in range(8)), 0x1000000001111, 0x1100000000111)
_MAX_SUIT_CARDS = 7


@jit
def _get_rank_mask(cards: int) -> int:
    return (cards | cards >> 1 | cards >> 2 | cards >> 3) & DIAMONDS


@jit
def _take_lowest(cards: int, count: int) -> int:
    rest = cards
    for _ in range(count):
        rest &= rest - 1
    return cards - rest


@jit
def encode_five(cards: int, house: int) -> int:
    """Encode five cards, which must form a legal play."""
    ranks, top = _get_rank_mask(cards), highest_bit(cards)
    if count_bits(ranks) == 2:
        rank = highest_bit(_take_lowest(cards, 3)) >> 2
        kind = FOUR_WITH_ONE if count_bits(select_rank(cards, rank)) == 4 else FULL_HOUSE
        return encode_play(kind, rank, rank)
    suit = top & 3
    for order in range(8 if house & NO_TWOS else 10):
        if ranks == _STRAIGHTS[order]:
            kind = STRAIGHT_FLUSH if cards == ranks << suit else STRAIGHT
            return encode_play(kind, 4 * order + suit, top >> 2)
    packed = 0
    for rank in range(13):
        packed |= (ranks >> 4 * rank & 1) << rank
    strength = suit << 13 | packed if house & FLUSH_BY_SUIT else packed << 2 | suit
    return encode_play(FLUSH, strength, top >> 2)


@jit
def list_fives(hand: int, house: int, fives: Struct) -> int:
    """Write the hand's five-card plays into `fives`, and return how many there are."""
    count = _list_straights(hand, house, fives)
    for suit in range(4):
        count = _list_flushes(hand & DIAMONDS << suit, fives, count)
    for rank in range(13):
        body = select_rank(hand, rank)
        for width in range(3, count_bits(body) + 1):
            for other in range(13):
                kickers = select_rank(hand, other)
                if other != rank and count_bits(kickers) >= 5 - width:
                    fives[count] = _take_lowest(body, width) + _take_lowest(kickers, 5 - width)
                    count += 1
    return count


@jit
def _list_straights(hand: int, house: int, fives: Struct) -> int:
    count, ranks = 0, _get_rank_mask(hand)
    for order in range(8 if house & NO_TWOS else 10):
        wanted = _STRAIGHTS[order]
        if ranks & wanted == wanted:
            base = 0
            for _ in range(4):
                base += _take_lowest(select_rank(hand, lowest_bit(wanted) >> 2), 1)
                wanted &= wanted - 1
            tops = select_rank(hand, lowest_bit(wanted) >> 2)
            while tops:
                cards = base + _take_lowest(tops, 1)
                tops &= tops - 1
                if cards & ~(DIAMONDS << (lowest_bit(cards) & 3)):  # Else it is among the flushes.
                    fives[count] = cards
                    count += 1
    return count


@jit
def _list_flushes(suit: int, fives: Struct, count: int) -> int:
    if count_bits(suit) < 5:
        return count
    if count_bits(suit) > _MAX_SUIT_CARDS:
        suit = _take_lowest(suit, _MAX_SUIT_CARDS - 1) + (1 << highest_bit(suit))
    cards = suit
    while cards:
        if count_bits(cards) == 5:
            fives[count] = cards
            count += 1
        cards = (cards - 1) & suit
    return count
