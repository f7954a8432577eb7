"""The network's inputs for Dou Dizhu. They tell which cards are unseen, never who holds them."""

from game.bots.engines.cards.move_list import PASS, FeatureAllocator, add_feature
from game.bots.engines.doudizhu.deal import (
    BOTH_JOKERS,
    NO_WILD,
    SEATS,
    count_cards,
    count_rank,
    decode_play,
    drop_wilds,
    find_chains,
    find_ranks,
)
from game.bots.engines.doudizhu.hand_split import split_hand
from game.bots.engines.jit import Struct, count_bits, jit, lowest_bit

KINDS = 10
_RIVALS, _ROLES = 8, SEATS * SEATS

_hand_inputs = FeatureAllocator()
_RANK = _hand_inputs.allocate(15 * 25)
_SET = _hand_inputs.allocate(4 * _RIVALS)
_TURNS = _hand_inputs.allocate(12)
_WEAK = _hand_inputs.allocate(10 * 4)
_SIZE = _hand_inputs.allocate(21)
_WILDS = _hand_inputs.allocate(5)
_CHAINS = _hand_inputs.allocate(4)
_COST = _hand_inputs.allocate(24)
_HAS_ROCKET = _hand_inputs.allocate(1)
HAND_FEATURES = _hand_inputs.size

_other_inputs = FeatureAllocator(HAND_FEATURES)
_ROLE = _other_inputs.allocate(_ROLES)
_COUNT = _other_inputs.allocate(SEATS * 2 * 21)
_UNSEEN = _other_inputs.allocate(16 * 5)
_LEAD = _other_inputs.allocate(KINDS * 15)
_DECLINED = _other_inputs.allocate(2 * 2 * 16)
_LED = _other_inputs.allocate(2 * KINDS)
_TURNS_NOW = _other_inputs.allocate(12)
_MOVE = _other_inputs.allocate(KINDS * 15)
_ROLE_KIND = _other_inputs.allocate(_ROLES * KINDS)
_ROLE_RANK = _other_inputs.allocate(_ROLES * 2 * 15)
_ROLE_RIVALS = _other_inputs.allocate(_ROLES * 3 * _RIVALS)
_ROLE_GAIN = _other_inputs.allocate(_ROLES * 12)
_FITS = _other_inputs.allocate(SEATS * 3 * 16)
_PLAYED = _other_inputs.allocate(2 * 15 * 4)
_KITTY = _other_inputs.allocate(15 * 2)
_LED_RANK = _other_inputs.allocate(2 * 15)
_LATEST = _other_inputs.allocate(2 * (KINDS + 15))
_DECLINED_SHAPE = _other_inputs.allocate(2 * 5)
_SIZE_NOW = _other_inputs.allocate(21)
_UNSEEN_BOMBS = _other_inputs.allocate(4 * 2)
ALL_FEATURES = _other_inputs.size


@jit
def get_play_kind(play: int) -> int:
    """Return 0-9: pass, single, pair, triple, with kickers, 3 chains, four with kickers, bomb."""
    width, length, kicker_width, power, _ = decode_play(play)
    if power:
        return 9
    if width == 4:
        return 8
    if length > 1:
        return 4 + width
    return width + (kicker_width > 0)


@jit
def _count_rivals(unseen: int, width: int, length: int, rank: int) -> int:
    starts = find_chains(find_ranks(unseen, width), length)
    return min(count_bits(starts >> 4 * rank + 4), _RIVALS - 1)


@jit
def _count_turns(split: Struct) -> int:
    triples = count_bits(find_ranks(split.loose, 3) & ~find_ranks(split.loose, 4))
    small = count_bits(find_ranks(split.loose, 1) & ~find_ranks(split.loose, 3))
    turns = count_bits(find_ranks(split.loose, 1)) - min(small, triples + (split.chains >> 4))
    return int(min(turns + (split.chains & 15) - (split.loose & BOTH_JOKERS == BOTH_JOKERS), 11))


@jit
def add_hand_features(
    features: Struct, memo: Struct, hand: int, unseen: int, wild: int, offset: int
) -> int:
    """Add the features of one hand, and return its cost."""
    natural = drop_wilds(hand, wild)
    split = memo.splits[split_hand(memo, natural)]
    ranks, carriers = find_ranks(natural, 1), split.chains >> 4
    weak = strong = 0
    while ranks:
        rank = lowest_bit(ranks) >> 2
        ranks &= ranks - 1
        width = count_rank(split.loose, rank)
        add_feature(features, offset + _RANK + rank * 25 + count_rank(natural, rank) * 5 + width)
        if width:
            rivals = _count_rivals(unseen, width, 1, rank)
            add_feature(features, offset + _SET + (width - 1) * _RIVALS + rivals)
            carriers += width == 3
            weak += rivals > 0 and width < 3
            strong += rivals == 0 or width == 4
    add_feature(features, offset + _TURNS + _count_turns(split))
    add_feature(features, offset + _WEAK + min(max(weak - carriers, 0), 9) * 4 + min(strong, 3))
    add_feature(features, offset + _SIZE + count_cards(hand))
    add_feature(features, offset + _CHAINS + min(split.chains & 15, 3))
    add_feature(features, offset + _COST + min(max(split.cost + 400, 0) // 50, 23))
    if wild != NO_WILD:
        add_feature(features, offset + _WILDS + count_rank(hand, wild))
    if hand & BOTH_JOKERS == BOTH_JOKERS:
        add_feature(features, offset + _HAS_ROCKET)
    return int(split.cost)


@jit
def get_role(deal: Struct) -> int:
    """Return a number for the seat on turn together with the seat whose play it must beat."""
    return int(deal.turn * SEATS + (0 if deal.lead == PASS else (deal.leader - deal.turn) % SEATS))


@jit
def extract_features(deal: Struct, moves: Struct, memo: Struct) -> None:
    seat, role, hand = deal.turn, get_role(deal), deal.hands[deal.turn]
    following, before = deal.hands[(seat + 1) % SEATS], deal.hands[(seat + 2) % SEATS]
    unseen = following + before
    current = memo.splits[split_hand(memo, drop_wilds(hand, deal.wild))]
    cost = current.cost
    _add_situation_features(deal, moves.situation, unseen)
    add_feature(moves.situation, _TURNS_NOW + _count_turns(current))
    for index in range(moves.count):
        features, cards, play = moves.features[index], moves.cards[index], moves.plays[index]
        features.count = 0
        gain = cost - add_hand_features(features, memo, hand - cards, unseen, deal.wild, 0)
        kind = get_play_kind(play)
        add_feature(features, _ROLE_KIND + role * KINDS + kind)
        if play == PASS:
            continue
        width, length, _, _, rank = decode_play(play)
        group, size = min(kind, 3) - 1, count_cards(cards)
        add_feature(features, _MOVE + kind * 15 + rank)
        rivals = _count_rivals(unseen, width, length, rank)
        add_feature(features, _ROLE_RIVALS + (role * 3 + group) * _RIVALS + rivals)
        add_feature(features, _ROLE_GAIN + role * 12 + min(max(gain + 260, 0) // 40, 11))
        fits = _compare_sizes(size, following) * 4 + _compare_sizes(size, before)
        add_feature(features, _FITS + (seat * 3 + group) * 16 + fits)
        if group < 2:
            add_feature(features, _ROLE_RANK + (role * 2 + group) * 15 + rank)


@jit
def _compare_sizes(size: int, hand: int) -> int:
    """Return 0-3: the hand cannot follow, would go out, nearly would, or is far from it."""
    count = count_cards(hand)
    return 0 if count < size else 1 if count == size else 2 if count <= size + 2 else 3


@jit
def _add_situation_features(deal: Struct, situation: Struct, unseen: int) -> None:
    situation.count = 0
    add_feature(situation, _ROLE + get_role(deal))
    add_feature(situation, _LEAD + get_play_kind(deal.lead) * 15 + (deal.lead & 15))
    for rank in range(15):
        slot = 15 if rank == deal.wild else rank
        add_feature(situation, _UNSEEN + slot * 5 + count_rank(unseen, rank))
        if count_rank(deal.kitty, rank):
            add_feature(situation, _KITTY + rank * 2 + (count_rank(deal.kitty, rank) > 1))
    add_feature(situation, _SIZE_NOW + count_cards(deal.hands[deal.turn]))
    bombs, has_rocket = count_bits(find_ranks(unseen, 4)), unseen & BOTH_JOKERS == BOTH_JOKERS
    add_feature(situation, _UNSEEN_BOMBS + min(bombs, 3) * 2 + has_rocket)
    for step in range(2):
        other = (deal.turn + 1 + step) % SEATS
        count = count_cards(deal.hands[other])
        add_feature(situation, _COUNT + (deal.turn * 2 + step) * 21 + count)
        add_feature(situation, _LED + step * KINDS + get_play_kind(deal.led[other]))
        for width in range(2):
            declined = deal.declined[other, width]
            add_feature(situation, _DECLINED + (step * 2 + width) * 16 + declined)
        if deal.played[other]:
            _add_history_features(deal, situation, other, step)
        for shape in range(5):
            if deal.declined_shapes[other] >> shape & 1:
                add_feature(situation, _DECLINED_SHAPE + step * 5 + shape)


@jit
def _add_history_features(deal: Struct, situation: Struct, other: int, step: int) -> None:
    latest, ranks = deal.latest[other], find_ranks(deal.played[other], 1)
    add_feature(situation, _LATEST + step * (KINDS + 15) + get_play_kind(latest))
    add_feature(situation, _LATEST + step * (KINDS + 15) + KINDS + (latest & 15))
    if deal.led[other] != PASS:
        add_feature(situation, _LED_RANK + step * 15 + (deal.led[other] & 15))
    while ranks:
        rank = lowest_bit(ranks) >> 2
        ranks &= ranks - 1
        count = count_rank(deal.played[other], rank)
        add_feature(situation, _PLAYED + (step * 15 + rank) * 4 + count - 1)
