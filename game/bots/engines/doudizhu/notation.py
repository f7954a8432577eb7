"""Between the rules' moves and the engine's numbers."""

from collections import Counter
from collections.abc import Iterable, Sequence

from game.bots.engines.cards.racing import Move
from game.bots.engines.cards.sheet import PASS
from game.bots.engines.doudizhu.deal import as_play, parts_of
from game.rules.cards import Card, Pass, sort_cards
from game.rules.doudizhu.moves import Cards, read_move
from game.rules.doudizhu.ranks import RANK_NAMES, RANK_OF, Rank, pick_cards

# As plain Python, which needs no compiling.
_as_play, _parts_of = as_play.py_func, parts_of.py_func  # type: ignore[attr-defined]


def pack(cards: Iterable[Card]) -> int:
    return sum(16 ** RANK_OF[card] for card in cards)


def encode(text: str, wild: Rank | None) -> Move:
    move = read_move(text)
    if not isinstance(move, Cards):
        return 0, PASS
    play = move.as_play(wild)
    shape = play.shape
    return pack(move.cards), _as_play(
        shape.width, shape.length, shape.kicker_width, play.power, play.rank
    )


def decode(move: Move, hand: Sequence[Card], wild: Rank | None) -> Cards | Pass:
    packed, play = move
    if play == PASS:
        return Pass()
    ranks = Counter({rank: packed >> 4 * rank & 15 for rank in range(len(RANK_NAMES))})
    cards = sort_cards(pick_cards(hand, ranks.elements()))
    width, length, _, _, low = _parts_of(play)
    lacking = Counter(dict.fromkeys(range(low, low + length), width)) - ranks
    wilds = [card for card in cards if RANK_OF[card] == wild]
    return Cards(cards, frozenset(zip(wilds, lacking.elements(), strict=False)))
