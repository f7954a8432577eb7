"""From a view and the history to moves in order of merit."""

from itertools import dropwhile

from game.bots.doudizhu import manners
from game.bots.doudizhu import player as quick
from game.bots.engines.cards.racing import Move
from game.bots.engines.cards.sheet import PASS
from game.bots.engines.doudizhu.deal import LANDLORD, NO_WILD, SEATS
from game.bots.engines.doudizhu.engine import ENGINE
from game.bots.engines.doudizhu.notation import decode, encode, pack
from game.bots.request import MoveRequest
from game.rules.cards import DECK, Card
from game.rules.doudizhu.moves import read_rank
from game.rules.doudizhu.state import KITTY_SIZE
from game.rules.doudizhu.view import View
from game.rules.interface import Seat

# The least chance of winning that is worth each call, boldest first.
_CHANCES = {
    "bid 3": 0.6,
    "bid 2": 0.52,
    "bid 1": 0.45,
    "rob": 0.62,
    "call": 0.47,
    "redouble": 0.85,
    "double": 0.62,
    "show": 0.92,
}
_CALL_PLAY_OUTS = 400
_CHOSE_TO_BID = 0.15
"""A landlord's hand is better than a random one, by about this much of a peasant's chances."""


def rank_moves(question: MoveRequest) -> list[str]:
    view: View = question.view
    if view.stage != "playing":
        return _rank_calls(question)
    if last := quick.going_out(view):
        return [str(last)]
    wild = read_rank(view.wild or "")
    _set_up(question)
    scores = ENGINE.scores(question.budget)
    moves = {decode(move, view.hand, wild): move for move in scores}
    polite = {moves[move] for move in manners.polite(view, list(moves))}
    ranked = ENGINE.race({move: scores[move] for move in scores if move in polite}, question.budget)
    return [str(decode(move, view.hand, wild)) for move in dict.fromkeys([*ranked, *scores])]


def _rank_calls(question: MoveRequest) -> list[str]:
    view: View = question.view
    _set_up(question)
    search = ENGINE.search
    ENGINE.scores(question.budget)
    search.seat = _place(view, view.seat)
    chance = ENGINE.prospects(question.budget, _CALL_PLAY_OUTS)
    if search.seat != LANDLORD:
        chance -= _CHOSE_TO_BID
    return quick.calls_in_order(view, [call for call, least in _CHANCES.items() if chance >= least])


def _place(view: View, seat: Seat | None) -> int:
    """While bidding, the seat weighs its hand as the landlord's."""
    landlord = view.seat if view.landlord is None else view.landlord
    assert seat is not None
    assert landlord is not None
    return (seat - landlord) % SEATS


def _set_up(question: MoveRequest) -> None:
    view: View = question.view
    wild, start = read_rank(view.wild or ""), ENGINE.search.start
    moves = [(seat, encode(text, wild)) for seat, text in question.history]
    moves = list(dropwhile(lambda made: made[1][1] == PASS, moves))
    for name in start.dtype.names:
        start[name] = 0
    start.seats, start.wild = SEATS, NO_WILD if wild is None else wild
    for seat, (cards, _) in moves:
        start.hands[_place(view, seat)] += cards
    history: list[Move] = [move for _, move in moves]
    ENGINE.recall(history)

    known: list[set[Card]] = [set() for _ in range(SEATS)]
    known[LANDLORD] = {*(view.open_hand or view.kitty or ())}.difference(view.played)
    known[_place(view, view.seat)] = set(view.hand)
    lacking = [0] * SEATS
    for seat, count in enumerate(view.counts):
        lacking[_place(view, seat)] = count - len(known[_place(view, seat)])
    if view.landlord is None:
        lacking[LANDLORD] = KITTY_SIZE
    seen = set(view.played).union(*known)
    hidden = [pack([card]) for card in DECK if card not in seen]
    ENGINE.hide([pack(cards) for cards in known], lacking, hidden)
