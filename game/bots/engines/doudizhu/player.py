"""Ranks Dou Dizhu bids and plays with the card engine."""

from itertools import dropwhile

from game.bots.doudizhu import player as heuristic
from game.bots.doudizhu import teamwork
from game.bots.engines.cards.engine import CardEngine
from game.bots.engines.cards.move_list import PASS
from game.bots.engines.doudizhu import WEIGHTS_PATH
from game.bots.engines.doudizhu.deal import DEAL, LANDLORD, NO_WILD, SEATS
from game.bots.engines.doudizhu.encoding import decode_move, encode_move, pack_cards
from game.bots.move_request import MoveRequest
from game.rules.cards import DECK, Card
from game.rules.doudizhu.moves import read_rank
from game.rules.doudizhu.state import KITTY_SIZE
from game.rules.doudizhu.view import View
from game.rules.interface import Seat

ENGINE = CardEngine("doudizhu", DEAL, WEIGHTS_PATH)
# The lowest chance of winning at which each call is made, boldest call first.
_MIN_CHANCE_BY_CALL = {
    "bid 3": 0.6,
    "bid 2": 0.52,
    "bid 1": 0.45,
    "rob": 0.62,
    "call": 0.47,
    "redouble": 0.85,
    "double": 0.62,
    "show": 0.92,
}
_MAX_CALL_PLAYOUTS = 400
_LANDLORD_ADVANTAGE = 0.15
"""Taken off a peasant's chance, as a seat that chose to bid has a better hand than a random one."""


def rank_moves(request: MoveRequest) -> list[str]:
    view: View = request.view
    if view.stage != "playing":
        return _rank_calls(request)
    if last := heuristic.find_finishing_play(view):
        return [str(last)]
    wild = read_rank(view.wild or "")
    _set_position(request)
    scores = ENGINE.score_moves(request.budget)
    moves = {decode_move(move, view.hand, wild): move for move in scores}
    allowed = {moves[move] for move in teamwork.filter_moves(view, list(moves))}
    candidates = {move: scores[move] for move in scores if move in allowed}
    ranked = ENGINE.rank_by_playouts(candidates, request.budget)
    return [str(decode_move(move, view.hand, wild)) for move in dict.fromkeys([*ranked, *scores])]


def _rank_calls(request: MoveRequest) -> list[str]:
    view: View = request.view
    _set_position(request)
    search = ENGINE.search
    ENGINE.score_moves(request.budget)
    search.seat = _get_engine_seat(view, view.seat)
    chance = ENGINE.estimate_win_chance(request.budget, _MAX_CALL_PLAYOUTS)
    if search.seat != LANDLORD:
        chance -= _LANDLORD_ADVANTAGE
    wanted = [call for call, least in _MIN_CHANCE_BY_CALL.items() if chance >= least]
    return heuristic.order_calls(view, wanted)


def _get_engine_seat(view: View, seat: Seat | None) -> int:
    """Number a seat from the landlord. While bidding, assume that the viewer is the landlord."""
    landlord = view.seat if view.landlord is None else view.landlord
    assert seat is not None
    assert landlord is not None
    return (seat - landlord) % SEATS


def _set_position(request: MoveRequest) -> None:
    view: View = request.view
    wild, start = read_rank(view.wild or ""), ENGINE.reset_start()
    made_moves = [(seat, encode_move(text, wild)) for seat, text in request.history]
    made_moves = list(dropwhile(lambda item: item[1][1] == PASS, made_moves))
    start.seats, start.wild = SEATS, NO_WILD if wild is None else wild
    for seat, (cards, _) in made_moves:
        start.hands[_get_engine_seat(view, seat)] += cards
    ENGINE.replay_history([move for _, move in made_moves])

    known: list[set[Card]] = [set() for _ in range(SEATS)]
    known[LANDLORD] = {*(view.open_hand or view.kitty or ())}.difference(view.played)
    known[_get_engine_seat(view, view.seat)] = set(view.hand)
    hidden_per_seat = [0] * SEATS
    for seat, count in enumerate(view.counts):
        index = _get_engine_seat(view, seat)
        hidden_per_seat[index] = count - len(known[index])
    if view.landlord is None:
        hidden_per_seat[LANDLORD] = KITTY_SIZE
    seen = set(view.played).union(*known)
    hidden = [pack_cards([card]) for card in DECK if card not in seen]
    ENGINE.set_hidden_cards([pack_cards(cards) for cards in known], hidden_per_seat, hidden)
