"""From a view and the history to moves in order of merit."""

from collections.abc import Iterable

from game.bots import bigtwo as quick
from game.bots.engines.bigtwo import deal
from game.bots.engines.bigtwo.engine import ENGINE
from game.bots.engines.bigtwo.fives import as_five
from game.bots.engines.cards.racing import Move
from game.bots.engines.cards.sheet import PASS
from game.bots.engines.compiling import count_bits, entry
from game.bots.request import MoveRequest
from game.rules.bigtwo.house_rules import HouseRules
from game.rules.bigtwo.view import View
from game.rules.cards import SUITED, Card, Pass


def rank_moves(question: MoveRequest) -> list[str]:
    """The normal level leads by the network alone, and answers by rules of thumb."""
    view: View = question.view
    if question.level == "normal" and view.lead:
        return quick.rank_moves(view, question.dice())
    _set_up(question)
    scores = ENGINE.scores(question.budget)
    if last := [move for move in scores if move[0] == _pack(view.hand)]:
        return [_decode(move) for move in last]
    if question.level == "hard":
        return [_decode(move) for move in ENGINE.race(scores, question.budget)]
    return [_decode(move) for move in sorted(scores, key=scores.__getitem__, reverse=True)]


@entry(int, int)
def _play_of(cards: int, house: int) -> int:
    return as_five(cards, house) if count_bits(cards) == 5 else deal.as_set(cards)


def _pack(cards: Iterable[Card]) -> int:
    return sum(1 << SUITED.index(card) for card in cards)


def _encode(text: str, house: int) -> Move:
    if text == str(Pass()):
        return 0, PASS
    return _pack(text.split()), _play_of(_pack(text.split()), house)


def _decode(move: Move) -> str:
    return " ".join(card for place, card in enumerate(SUITED) if move[0] >> place & 1) or str(
        Pass()
    )


def _house_bits(house: HouseRules) -> int:
    return (
        deal.GUARD * house.guard_last_card
        + deal.PASS_LOCKS * house.pass_locks
        + deal.FLUSH_BY_SUIT * (house.flush_order == "suit")
        + deal.NO_TWOS * (house.straights == "no_twos")
        + deal.PAIRWISE * (house.settlement == "pairwise")
    )


def _set_up(question: MoveRequest) -> None:
    view: View = question.view
    start, house = ENGINE.search.start, _house_bits(view.house)
    history = [_encode(text, house) for _, text in question.history]
    for name in start.dtype.names:
        start[name] = 0
    start.seats, start.house = len(view.counts), house
    start.turn = question.history[0][0] if history else view.seat
    if view.opening_card:
        start.opening_card = _pack([view.opening_card])
    elif history and not view.house.winner_leads:
        start.opening_card = history[0][0] & -history[0][0]
    for (seat, _), (cards, _) in zip(question.history, history, strict=True):
        start.hands[seat] += cards
    ENGINE.recall(history)
    ENGINE.hide(
        known=[_pack(view.hand) * (seat == view.seat) for seat in range(start.seats)],
        lacking=[count * (seat != view.seat) for seat, count in enumerate(view.counts)],
        hidden=[_pack([card]) for card in SUITED if card not in view.hand + view.played],
    )
