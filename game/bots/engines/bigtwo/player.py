"""Ranks Big Two moves with the card engine."""

from collections.abc import Iterable, Sequence

from game.bots import bigtwo as heuristic
from game.bots.engines.bigtwo import WEIGHTS_PATH, deal
from game.bots.engines.bigtwo.fives import encode_five
from game.bots.engines.cards.engine import CardEngine, Move
from game.bots.engines.cards.move_list import PASS
from game.bots.engines.jit import count_bits, jit_cached
from game.bots.move_request import MoveRequest
from game.rules.bigtwo.house_rules import HouseRules
from game.rules.bigtwo.view import View
from game.rules.cards import SUITED, Card, Pass


def _list_ranks(move: Move) -> tuple[int, str]:
    """Return a move's kind and ranks, without its suits."""
    return move[1] >> 24, _decode_move(move)[::3]


ENGINE = CardEngine("bigtwo", deal.DEAL, WEIGHTS_PATH, _list_ranks)


def rank_moves(request: MoveRequest) -> list[str]:
    """Rank moves. The normal level leads by the network alone, and responds by heuristics."""
    view: View = request.view
    if request.level == "normal" and view.lead:
        return heuristic.rank_moves(view, request.make_rng())
    _set_position(request)
    scores = ENGINE.score_moves(request.budget)
    if last := [move for move in scores if move[0] == _pack_cards(view.hand)]:
        return [_decode_move(move) for move in last]
    if request.level == "hard":
        return [_decode_move(move) for move in ENGINE.rank_by_playouts(scores, request.budget)]
    return [_decode_move(move) for move in sorted(scores, key=scores.__getitem__, reverse=True)]


def estimate_chances(request: MoveRequest, moves: Sequence[str], extra: int) -> dict[str, float]:
    """Return the share of play-outs won after each of `moves`, and after `extra` good others."""
    _set_position(request)
    house = _encode_house_rules(request.view.house)
    named = {text: _encode_move(text, house) for text in moves}
    return ENGINE.estimate_chances(named, extra, request.budget, _decode_move)


@jit_cached(int, int)
def _encode_cards(cards: int, house: int) -> int:
    return encode_five(cards, house) if count_bits(cards) == 5 else deal.encode_set(cards)


def _pack_cards(cards: Iterable[Card]) -> int:
    return sum(1 << SUITED.index(card) for card in cards)


def _encode_move(text: str, house: int) -> Move:
    if text == str(Pass()):
        return 0, PASS
    return _pack_cards(text.split()), _encode_cards(_pack_cards(text.split()), house)


def _decode_move(move: Move) -> str:
    cards = [card for index, card in enumerate(SUITED) if move[0] >> index & 1]
    return " ".join(cards) or str(Pass())


def _encode_house_rules(house: HouseRules) -> int:
    return (
        deal.GUARD * house.guard_last_card
        + deal.PASS_LOCKS * house.pass_locks
        + deal.FLUSH_BY_SUIT * (house.flush_order == "suit")
        + deal.NO_TWOS * (house.straights == "no_twos")
        + deal.PAIRWISE * (house.settlement == "pairwise")
    )


def _set_position(request: MoveRequest) -> None:
    view: View = request.view
    start, house = ENGINE.reset_start(), _encode_house_rules(view.house)
    history = [_encode_move(text, house) for _, text in request.history]
    start.seats, start.house = len(view.counts), house
    start.turn = request.history[0][0] if history else view.seat
    if view.opening_card:
        start.opening_card = _pack_cards([view.opening_card])
    elif history and not view.house.winner_leads:
        start.opening_card = history[0][0] & -history[0][0]
    for (seat, _), (cards, _) in zip(request.history, history, strict=True):
        start.hands[seat] += cards
    ENGINE.replay_history(history)
    ENGINE.set_hidden_cards(
        known=[_pack_cards(view.hand) * (seat == view.seat) for seat in range(start.seats)],
        hidden_per_seat=[count * (seat != view.seat) for seat, count in enumerate(view.counts)],
        hidden=[_pack_cards([card]) for card in SUITED if card not in view.hand + view.played],
    )
