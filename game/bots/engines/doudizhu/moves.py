"""Lists the plays worth considering: each set or chain (a body), with its cheapest kickers."""

from game.bots.engines.cards.move_list import PASS, add_move
from game.bots.engines.doudizhu.deal import (
    ALL_WILD,
    BOTH_JOKERS,
    CHAINABLE,
    NATURAL,
    ROCKET,
    WITH_WILDS,
    beats,
    count_cards,
    count_rank,
    decode_play,
    drop_wilds,
    encode_play,
    find_ranks,
    make_card,
)
from game.bots.engines.doudizhu.hand_split import MIN_LENGTHS, split_hand
from game.bots.engines.jit import Struct, count_bits, jit, lowest_bit
from game.rules.doudizhu.ranks import ACE, BLACK_JOKER, RED_JOKER, TWO

_SPARE_KICKERS = 2


@jit
def list_moves(deal: Struct, moves: Struct, memo: Struct) -> None:
    hand = deal.hands[deal.turn]
    lead_width = decode_play(deal.lead)[0]
    moves.count = 0
    if deal.lead != PASS:
        add_move(moves, 0, PASS)
    rocket = encode_play(1, 2, 0, ROCKET, BLACK_JOKER)
    if hand & BOTH_JOKERS == BOTH_JOKERS:
        add_move(moves, BOTH_JOKERS, rocket)
    wilds = count_rank(hand, deal.wild)
    for width in range(1, 5):
        if deal.lead == PASS or width == lead_width or width == 4:
            lows = find_ranks(hand, 1 if wilds else width)
            if wilds and width < 4:
                lows |= CHAINABLE
            while lows:
                _list_bodies(deal, moves, memo, width, lowest_bit(lows) >> 2)
                lows &= lows - 1


@jit
def _list_bodies(deal: Struct, moves: Struct, memo: Struct, width: int, low: int) -> None:
    """List the bodies that start at `low`. Wild cards only fill gaps in the natural cards."""
    hand = deal.hands[deal.turn]
    natural, wilds = drop_wilds(hand, deal.wild), count_rank(hand, deal.wild)
    body = missing = 0
    for high in range(low, RED_JOKER + 1):
        length, have = high - low + 1, min(width, count_rank(natural, high))
        body += have * make_card(high)
        missing += width - have
        if missing > wilds or (high > TWO and missing):
            return
        if length > 1 and (high > ACE or width == 4):
            return
        if (length == 1 or length >= MIN_LENGTHS[width]) and (body or low == deal.wild):
            cards = body + missing * make_card(deal.wild)
            power = 0
            if width == 4:
                power = NATURAL if missing == 0 else WITH_WILDS if body else ALL_WILD
            play = encode_play(width, length, 0, power, low)
            if deal.lead == PASS or beats(play, deal.lead):
                add_move(moves, cards, play)
            for kicker_width in range(1, 3 if width >= 3 else 0):
                play = encode_play(width, length, kicker_width, 0, low)
                if deal.lead == PASS or beats(play, deal.lead):
                    _list_kickers(deal, moves, memo, cards, play)


@jit
def _list_kickers(deal: Struct, moves: Struct, memo: Struct, body: int, play: int) -> None:
    width, length, kicker_width, _, low = decode_play(play)
    needed = 2 if width == 4 else length
    rest = deal.hands[deal.turn] - body
    loose = memo.splits[split_hand(memo, drop_wilds(rest, deal.wild))].loose
    rest &= ~(make_card(low + length) - make_card(low))
    if count_cards(rest) < needed * kicker_width:
        return
    spare, count = memo.scratch[0], 0
    fitting = find_ranks(loose, kicker_width) & ~find_ranks(loose, kicker_width + 1)
    broken = find_ranks(loose, kicker_width) & ~fitting
    for ranks in (fitting, broken, ~(fitting | broken)):
        ranks &= find_ranks(rest, kicker_width)
        while ranks:
            rank = lowest_bit(ranks) >> 2
            ranks &= ranks - 1
            copies = min(count_rank(rest, rank), 2) if kicker_width == 1 and needed > 1 else 1
            for _ in range(copies):
                spare[count] = kicker_width * make_card(rank)
                count += 1
    count, first = min(count, needed + _SPARE_KICKERS + (needed == 1)), moves.count
    for choice in range(1, 1 << count):
        if count_bits(choice) == needed:
            cards = body
            for index in range(count):
                cards += spare[index] * (choice >> index & 1)
            is_new = cards & BOTH_JOKERS != BOTH_JOKERS
            for earlier in range(first, moves.count):
                is_new &= moves.cards[earlier] != cards
            if is_new:
                add_move(moves, cards, play)
