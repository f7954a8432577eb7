"""Big Two's plays: recognise, compare and list them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from itertools import combinations, product

from game.rules.bigtwo.house_rules import HouseRules
from game.rules.cards import JOKERS, RANKS, SUITS, Card, sort_cards
from game.rules.refusal import IllegalMove, gettext_noop


class Kind(IntEnum):
    SINGLE = 1
    PAIR = 2
    TRIPLE = 3
    STRAIGHT = 4
    FLUSH = 5
    FULL_HOUSE = 6
    FOUR_WITH_ONE = 7
    STRAIGHT_FLUSH = 8


PLAY_SIZES = (1, 2, 3, 5)
_WITHOUT_TWOS = tuple(RANKS[low : low + 5] for low in range(8))
# From the lowest straight to the highest. Each has its ranks as a sorted hand orders them.
_STRAIGHTS = {"no_twos": _WITHOUT_TWOS, "hong_kong": (*_WITHOUT_TWOS, "34562", "345A2")}


@dataclass(frozen=True, slots=True, order=True)
class Play:
    """A valid combination of cards. Plays sort from the lowest single to the top straight flush."""

    kind: Kind
    strength: tuple[int, ...]
    cards: tuple[Card, ...]

    @property
    def rank(self) -> str:
        """The rank that names the play: that of its triple or four, or else of its top card."""
        has_body = self.kind in (Kind.FULL_HOUSE, Kind.FOUR_WITH_ONE)
        return self.cards[2 if has_body else -1][0]

    def beats(self, other: "Play") -> bool:
        same_size = len(self.cards) == len(other.cards)
        return same_size and (self.kind, self.strength) > (other.kind, other.strength)


def recognise_play(cards: tuple[Card, ...], house: HouseRules) -> Play | None:
    """Return the play that these sorted cards make, if any."""
    if cards[-1] in JOKERS:
        return None
    ranks = "".join(card[0] for card in cards)
    top_suit = SUITS.index(cards[-1][1])
    if len(cards) <= 3 and len(set(ranks)) == 1:
        return Play(Kind(len(cards)), (RANKS.index(ranks[0]), top_suit), cards)
    if len(cards) != 5:
        return None
    is_flush = len({card[1] for card in cards}) == 1
    if ranks in (straights := _STRAIGHTS[house.straights]):
        kind = Kind.STRAIGHT_FLUSH if is_flush else Kind.STRAIGHT
        return Play(kind, (straights.index(ranks), top_suit), cards)
    if is_flush:
        descending = tuple(map(RANKS.index, reversed(ranks)))
        if house.flush_order == "suit":
            return Play(Kind.FLUSH, (top_suit, *descending), cards)
        return Play(Kind.FLUSH, (*descending, top_suit), cards)
    if len(set(ranks)) == 2:
        kind = Kind.FOUR_WITH_ONE if ranks.count(ranks[2]) == 4 else Kind.FULL_HOUSE
        return Play(kind, (RANKS.index(ranks[2]),), cards)
    return None


def require_play(cards: tuple[Card, ...], house: HouseRules) -> Play:
    """Return the play that these sorted cards make, or raise IllegalMove with the reason."""
    if play := recognise_play(cards, house):
        return play
    ranks = "".join(card[0] for card in cards)
    if cards[-1] in JOKERS:
        reason = gettext_noop("Big Two has no jokers")
    elif len(cards) == 4 or len(cards) > 5:
        reason = gettext_noop("a play has one, two, three or five cards")
    elif len(cards) < 4:
        reason = gettext_noop("a pair or a triple is all of one rank")
    elif ranks in _STRAIGHTS["hong_kong"]:
        reason = gettext_noop("a straight cannot contain a 2")
    elif ranks in ("JQKA2", "3QKA2", "34KA2"):
        reason = gettext_noop("the only straights with a 2 are 23456 and A2345, if any")
    else:
        reason = gettext_noop("five cards must be a straight, flush, full house or four with one")
    raise IllegalMove("not_a_play", reason)


def list_plays(hand: Sequence[Card], size: int, house: HouseRules) -> list[Play]:
    """Return every play of `size` cards in a sorted hand, lowest first."""
    return sorted(set(generate_plays(hand, size, house)))


def generate_plays(hand: Sequence[Card], size: int, house: HouseRules) -> Iterator[Play]:
    """Yield the same plays in no order. A straight flush comes twice."""
    candidates = _five_card_candidates(hand, house) if size == 5 else _same_rank_groups(hand, size)
    return filter(None, (recognise_play(sort_cards(cards), house) for cards in candidates))


def _same_rank_groups(hand: Sequence[Card], size: int) -> Iterator[tuple[Card, ...]]:
    for rank, count in Counter(card[0] for card in hand).items():
        if count >= size:
            yield from combinations([card for card in hand if card[0] == rank], size)


def _five_card_candidates(hand: Sequence[Card], house: HouseRules) -> Iterator[tuple[Card, ...]]:
    """Yield the strong kinds first, for a caller that wants any one play that beats another."""
    for size in (4, 3):
        for body, rest in product(_same_rank_groups(hand, size), _same_rank_groups(hand, 5 - size)):
            if body[0][0] != rest[0][0]:
                yield body + rest
    for suit in SUITS:
        yield from combinations([card for card in hand if card[1] == suit], 5)
    for ranks in _STRAIGHTS[house.straights]:
        yield from product(*([card for card in hand if card[0] == rank] for rank in ranks))
