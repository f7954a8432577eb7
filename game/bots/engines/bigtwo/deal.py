"""A Big Two deal as numbers. A hand has one bit for each card, from the lowest card up."""

import numpy as np

from game.bots.engines.cards.interface import define_deal
from game.bots.engines.cards.move_list import PASS
from game.bots.engines.jit import Struct, count_bits, highest_bit, jit

MAX_SEATS = 4
DIAMONDS = 0x1111111111111
SINGLE, PAIR, TRIPLE, STRAIGHT, FLUSH, FULL_HOUSE, FOUR_WITH_ONE, STRAIGHT_FLUSH = range(1, 9)
GUARD, PASS_LOCKS, FLUSH_BY_SUIT, NO_TWOS, PAIRWISE = (1 << bit for bit in range(5))

DEAL = define_deal(
    MAX_SEATS,
    house=np.int64,
    opening_card=np.int64,
    # One bit for each seat:
    passed=np.int64,
    has_played=np.int64,
    # For each seat, the lowest single, pair and five that it passed on, as 13 minus its height.
    declined=(np.int64, (MAX_SEATS, 3)),
    # For each seat: how many plays of each size it has made, its latest lead, and its latest play.
    plays_by_size=(np.int64, (MAX_SEATS, 4)),
    led=(np.int64, MAX_SEATS),
    latest=(np.int64, MAX_SEATS),
)


@jit
def encode_play(kind: int, strength: int, height: int) -> int:
    """Encode a play so that the higher number wins. `height` is a rank, for the network."""
    return kind << 24 | strength << 4 | height


@jit
def get_play_size(play: int) -> int:
    return play >> 24 if play >> 24 < STRAIGHT else 5


@jit
def select_rank(hand: int, rank: int) -> int:
    return hand & 15 << 4 * rank


@jit
def encode_set(cards: int) -> int:
    top = highest_bit(cards)
    return encode_play(count_bits(cards), top, top >> 2)


@jit
def must_guard(deal: Struct) -> bool:
    return deal.house & GUARD != 0 and count_bits(deal.hands[(deal.turn + 1) % deal.seats]) == 1


@jit
def make_move(deal: Struct, cards: int, play: int) -> None:
    seat = deal.turn
    if play == PASS:
        deal.passed |= 1 << seat
        size = get_play_size(deal.lead)
        if size != 3:
            height = (deal.lead >> 24) - STRAIGHT if size == 5 else deal.lead & 15
            group = min(size - 1, 2)
            deal.declined[seat, group] = max(deal.declined[seat, group], 13 - height)
    else:
        if deal.lead == PASS:
            deal.led[seat] = play
        deal.hands[seat] -= cards
        deal.plays_by_size[seat, min(get_play_size(play), 4) - 1] += 1
        deal.latest[seat] = play
        deal.lead, deal.leader, deal.opening_card = play, seat, 0
        deal.has_played |= 1 << seat
        deal.is_over = deal.hands[seat] == 0
        if not deal.house & PASS_LOCKS:
            deal.passed = 0
    deal.turn = (seat + 1) % deal.seats
    while deal.passed >> deal.turn & 1:
        deal.turn = (deal.turn + 1) % deal.seats
    if deal.turn == deal.leader:
        deal.lead, deal.passed = PASS, 0


@jit
def _get_penalty(deal: Struct, seat: int) -> int:
    left = count_bits(deal.hands[seat])
    return left * (4 if not deal.has_played >> seat & 1 else 1 + (left >= 8) + (left >= 10))


@jit
def get_payoff(deal: Struct, seat: int) -> float:
    points = 0
    for other in range(deal.seats):
        if deal.house & PAIRWISE or deal.leader == seat or deal.leader == other:
            points += _get_penalty(deal, other) - _get_penalty(deal, seat)
    return float(2 * (deal.leader == seat) - 0.5 + points / (200 if deal.house & PAIRWISE else 80))
