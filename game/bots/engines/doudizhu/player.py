"""Ranks Dou Dizhu bids and plays with the card engine."""

from collections.abc import Sequence
from itertools import dropwhile

from game.bots.doudizhu import player as heuristic
from game.bots.doudizhu import teamwork
from game.bots.engines.cards.engine import CardEngine
from game.bots.engines.cards.move_list import PASS
from game.bots.engines.doudizhu import WEIGHTS_PATH
from game.bots.engines.doudizhu.deal import DEAL, LANDLORD, NO_WILD, SEATS
from game.bots.engines.doudizhu.encoding import decode_move, encode_move, pack_cards
from game.bots.move_request import MoveRequest
from game.rules.cards import DECK, Pass
from game.rules.doudizhu.moves import read_rank
from game.rules.doudizhu.state import KITTY_SIZE
from game.rules.doudizhu.view import View
from game.rules.interface import Seat

ENGINE = CardEngine("doudizhu", DEAL, WEIGHTS_PATH, get_kind=lambda move: move)
# The lowest chance of winning at which each call is made, boldest call first.
_MIN_CHANCE_BY_CALL = {
    "bid 3": 0.55,
    "bid 2": 0.42,
    "bid 1": 0.35,
    "rob": 0.62,
    "call": 0.42,
    "redouble": 0.85,
    "double": 0.62,
    "show": 0.92,
}
_MAX_CALL_PLAYOUTS = 400
_CHANCE_PER_PASS = 0.07
"""Added for each seat that would not open the bidding, as its hand is worse than a random one."""
_LANDLORD_ADVANTAGE = 0.15
"""Taken off a peasant's chance, as a seat that chose to bid has a better hand than a random one."""


def rank_moves(request: MoveRequest) -> list[str]:
    view: View = request.view
    if view.stage != "playing":
        return _rank_calls(request)
    if last := heuristic.find_finishing_play(view):
        return [str(last)]
    wild = read_rank(view.wild or "")
    _set_position(request, _get_landlord(view))
    scores = ENGINE.score_moves(request.budget)
    moves = {decode_move(move, view.hand, wild): move for move in scores}
    allowed = {moves[move] for move in teamwork.filter_moves(view, list(moves))}
    candidates = {move: scores[move] for move in scores if move in allowed}
    ranked = ENGINE.rank_by_playouts(candidates, request.budget)
    return [str(decode_move(move, view.hand, wild)) for move in dict.fromkeys([*ranked, *scores])]


def estimate_chances(request: MoveRequest, moves: Sequence[str], extra: int) -> dict[str, float]:
    """Return the share of play-outs won after each of `moves`, and after `extra` good others.

    Before the play it answers for every call, against hands dealt at random. A bid is played out as
    the landlord, and a pass as a peasant.
    """
    view: View = request.view
    if view.stage != "playing":
        chances = dict.fromkeys(view.calls, _estimate_chance(request, _get_landlord(view)))
        if view.landlord is None:
            bidders = [seat for seat, text in request.history if text != str(Pass())]
            chances[str(Pass())] = _estimate_chance(
                request, [_get_landlord(view) + 1, *bidders][-1] % SEATS
            )
        return chances
    wild = read_rank(view.wild or "")
    _set_position(request, _get_landlord(view))
    named = {text: encode_move(text, wild) for text in moves}
    return ENGINE.estimate_chances(
        named, extra, request.budget, lambda move: str(decode_move(move, view.hand, wild))
    )


def _rank_calls(request: MoveRequest) -> list[str]:
    view: View = request.view
    chance = _estimate_chance(request, _get_landlord(view))
    if view.seat != _get_landlord(view):
        chance -= _LANDLORD_ADVANTAGE
    elif view.stage == "bidding" and not view.bid:
        chance += _CHANCE_PER_PASS * len(request.history)
    wanted = [call for call, least in _MIN_CHANCE_BY_CALL.items() if chance >= least]
    return heuristic.order_calls(view, wanted)


def _estimate_chance(request: MoveRequest, landlord: Seat) -> float:
    _set_position(request, landlord)
    ENGINE.score_moves(request.budget)
    ENGINE.search.seat = (request.view.seat - landlord) % SEATS
    return ENGINE.estimate_win_chance(request.budget, _MAX_CALL_PLAYOUTS)


def _get_landlord(view: View) -> Seat:
    """Return the landlord. While bidding, assume that it is the viewer."""
    assert view.seat is not None
    return view.seat if view.landlord is None else view.landlord


def _set_position(request: MoveRequest, landlord: Seat) -> None:
    """Set up the engine, which numbers the seats from the landlord."""
    view: View = request.view
    wild, start = read_rank(view.wild or ""), ENGINE.reset_start()
    made_moves = [(seat, encode_move(text, wild)) for seat, text in request.history]
    made_moves = list(dropwhile(lambda item: item[1][1] == PASS, made_moves))
    start.seats, start.wild = SEATS, NO_WILD if wild is None else wild
    start.kitty = pack_cards(view.kitty or ())
    for seat, (cards, _) in made_moves:
        start.hands[(seat - landlord) % SEATS] += cards
    ENGINE.replay_history([move for _, move in made_moves])

    seats = [(landlord + step) % SEATS for step in range(SEATS)]
    shown = {*(view.open_hand or view.kitty or ())}.difference(view.played)
    known = [{*view.hand} if s == view.seat else shown if s == landlord else set() for s in seats]
    hidden_per_seat = [view.counts[s] - len(cards) for s, cards in zip(seats, known, strict=True)]
    if view.landlord is None:
        hidden_per_seat[LANDLORD] += KITTY_SIZE
    seen = set(view.played).union(*known)
    hidden = [pack_cards([card]) for card in DECK if card not in seen]
    ENGINE.set_hidden_cards([pack_cards(cards) for cards in known], hidden_per_seat, hidden)
