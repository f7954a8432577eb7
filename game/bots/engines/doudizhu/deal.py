"""A Dou Dizhu deal as numbers. A hand has four bits for each rank, which count its cards."""

import numpy as np

from game.bots.engines.cards.interface import define_deal
from game.bots.engines.cards.move_list import PASS
from game.bots.engines.jit import Struct, jit
from game.rules.doudizhu.ranks import ACE, BLACK_JOKER, RED_JOKER

SEATS = 3
LANDLORD = 0
"""The engine numbers seats from the landlord."""
NO_WILD = 15
"""A rank that no card has."""
ONES = 0x111111111111111
CHAINABLE = ONES & ((1 << 4 * (ACE + 1)) - 1)
BOTH_JOKERS = 1 << 4 * BLACK_JOKER | 1 << 4 * RED_JOKER
WITH_WILDS, NATURAL, ALL_WILD, ROCKET = 1, 2, 3, 4
"""The powers of bombs."""

DEAL = define_deal(
    SEATS,
    wild=np.int64,
    doublings=np.int64,
    # The kitty's cards of the ranks that the landlord has not played since.
    kitty=np.int64,
    # For each seat: the lowest single and pair of an enemy's that it passed on, as 15 - rank,
    declined=(np.int64, (SEATS, 2)),
    # a bit for each longer shape that it passed on,
    declined_shapes=(np.int64, SEATS),
    # its latest lead, its latest play, and all the cards that it has played.
    led=(np.int64, SEATS),
    latest=(np.int64, SEATS),
    played=(np.int64, SEATS),
)


@jit
def encode_play(width: int, length: int, kicker_width: int, power: int, rank: int) -> int:
    return width << 16 | length << 12 | kicker_width << 8 | power << 4 | rank


@jit
def decode_play(play: int) -> tuple[int, int, int, int, int]:
    return play >> 16, play >> 12 & 15, play >> 8 & 15, play >> 4 & 15, play & 15


@jit
def beats(play: int, lead: int) -> bool:
    return (play >> 8 == lead >> 8 or play & 0xF0 != 0) and play & 0xFF > lead & 0xFF


@jit
def make_card(rank: int) -> int:
    return 1 << 4 * rank


@jit
def count_rank(hand: int, rank: int) -> int:
    return hand >> 4 * rank & 15


@jit
def count_cards(hand: int) -> int:
    halves = (hand + (hand >> 4)) & 0x0F0F0F0F0F0F0F0F
    return halves * 0x0101010101010101 >> 56 & 0xFF


@jit
def find_ranks(hand: int, width: int) -> int:
    """Return a mask with one card of each rank of which the hand has at least `width`."""
    return (hand + ONES * (8 - width)) >> 3 & ONES


@jit
def find_chains(ranks: int, length: int) -> int:
    """Return a mask of the ranks at which a chain of this length starts."""
    if length == 1:
        return ranks
    ranks &= CHAINABLE
    for _ in range(length - 1):
        ranks &= ranks >> 4
    return ranks


@jit
def drop_wilds(hand: int, wild: int) -> int:
    return hand & ~(7 << 4 * wild)


@jit
def make_move(deal: Struct, cards: int, play: int) -> None:
    seat = deal.turn
    deal.turn = (seat + 1) % SEATS
    if play == PASS:
        width, length, _, power, rank = decode_play(deal.lead)
        if not power and (seat == LANDLORD or deal.leader == LANDLORD):
            if width <= 2 and length == 1:
                deal.declined[seat, width - 1] = max(deal.declined[seat, width - 1], 15 - rank)
            else:
                deal.declined_shapes[seat] |= 1 << (width - 1 if length > 1 else width)
        if deal.turn == deal.leader:
            deal.lead = PASS
        return
    if deal.lead == PASS:
        deal.led[seat] = play
    if seat == LANDLORD:
        for copies in range(1, 4):
            deal.kitty -= find_ranks(deal.kitty, 1) & find_ranks(cards, copies)
    deal.hands[seat] -= cards
    deal.played[seat] += cards
    deal.latest[seat] = play
    deal.lead, deal.leader = play, seat
    deal.doublings += play & 0xF0 != 0
    deal.is_over = deal.hands[seat] == 0


@jit
def get_payoff(deal: Struct, seat: int) -> float:
    stake = 1 + 0.15 * deal.doublings
    return float(stake if (deal.leader == LANDLORD) == (seat == LANDLORD) else -stake)
