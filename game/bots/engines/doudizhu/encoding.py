"""Converts between the rules' moves and the engine's numbers."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache

from game.bots.engines.cards.engine import Move
from game.bots.engines.cards.move_list import PASS
from game.bots.engines.doudizhu.deal import decode_play, encode_play
from game.rules.cards import Card, Pass, sort_cards
from game.rules.doudizhu.moves import Cards, read_move
from game.rules.doudizhu.ranks import RANK_NAMES, RANK_OF, Rank, pick_cards

# As plain Python, which needs no compiling.
_encode_play, _decode_play = encode_play.py_func, decode_play.py_func  # type: ignore[attr-defined]


def pack_cards(cards: Iterable[Card]) -> int:
    return sum(16 ** RANK_OF[card] for card in cards)


@lru_cache(maxsize=4096)
def encode_move(text: str, wild: Rank | None) -> Move:
    move = read_move(text)
    if not isinstance(move, Cards):
        return 0, PASS
    play = move.as_play(wild)
    shape = play.shape
    code = _encode_play(shape.width, shape.length, shape.kicker_width, play.power, play.rank)
    return pack_cards(move.cards), code


def decode_move(move: Move, hand: Sequence[Card], wild: Rank | None) -> Cards | Pass:
    packed, play = move
    if play == PASS:
        return Pass()
    ranks = Counter({rank: packed >> 4 * rank & 15 for rank in range(len(RANK_NAMES))})
    cards = sort_cards(pick_cards(hand, ranks.elements()))
    width, length, _, _, low = _decode_play(play)
    missing = Counter(dict.fromkeys(range(low, low + length), width)) - ranks
    wilds = [card for card in cards if RANK_OF[card] == wild]
    return Cards(cards, frozenset(zip(wilds, missing.elements(), strict=False)))
