"""Lists the Big Two plays that are worth considering."""

from game.bots.engines.bigtwo.deal import encode_set, get_play_size, must_guard, select_rank
from game.bots.engines.bigtwo.fives import encode_five, list_fives
from game.bots.engines.cards.move_list import PASS, add_move
from game.bots.engines.jit import Struct, count_bits, highest_bit, jit


@jit
def list_moves(deal: Struct, moves: Struct, memo: Struct) -> None:
    hand, size, guards = deal.hands[deal.turn], get_play_size(deal.lead), must_guard(deal)
    highest = 1 << highest_bit(hand)
    moves.count = 0
    if deal.lead != PASS and not (guards and size == 1 and encode_set(highest) > deal.lead):
        add_move(moves, 0, PASS)
    for rank in range(deal.lead & 15, 13 if size < 5 else 0):
        cards = alike = select_rank(hand, rank)
        while cards:
            count = count_bits(cards)
            is_allowed = count > 1 or not guards or cards == highest
            if is_allowed and count < 4 and (size == 0 or size == count):
                _add_if_legal(deal, moves, cards, encode_set(cards))
            cards = (cards - 1) & alike
    if size == 0 or size == 5:
        fives = memo.scratch[0]
        for index in range(list_fives(hand, deal.house, fives)):
            _add_if_legal(deal, moves, fives[index], encode_five(fives[index], deal.house))


@jit
def _add_if_legal(deal: Struct, moves: Struct, cards: int, play: int) -> None:
    if play > deal.lead and cards & deal.opening_card == deal.opening_card:
        add_move(moves, cards, play)
