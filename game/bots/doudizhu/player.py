"""Ranks a seat's bids and plays without searching."""

from dataclasses import replace
from random import Random

from game.bots.doudizhu import teamwork
from game.bots.doudizhu.hand_split import find_best_split
from game.bots.doudizhu.position import Position
from game.bots.doudizhu.tactics import is_worth_playing, rank_leads, rank_responses
from game.rules.cards import Pass
from game.rules.doudizhu.combinations import Play, generate_plays, recognise_play
from game.rules.doudizhu.moves import Cards, read_move, read_rank
from game.rules.doudizhu.ranks import Rank, RankCounts, count_by_rank, get_ranks, pick_cards
from game.rules.doudizhu.view import View
from game.rules.doudizhu.wilds import WildHand

_MISTAKE_RATE = 0.6
# The highest hand cost at which each call is made, boldest call first.
_MAX_COST_BY_CALL = {
    "bid 3": 1.0,
    "bid 2": 2.2,
    "bid 1": 3.4,
    "rob": 1.6,
    "call": 3.4,
    "redouble": -1.5,
    "double": 0.5,
    "show": -2.5,
}


def rank_moves(view: View, rng: Random) -> list[str]:
    if view.stage != "playing":
        return _rank_calls(view, 0)
    return _put_priority_first(view, _rank_plays(view))


def rank_moves_as_beginner(view: View, rng: Random) -> list[str]:
    """Rank moves, but often put the lowest single, pair or triple first, with no plan."""
    if view.stage != "playing":
        return _rank_calls(view, rng.uniform(-1, 0.5))
    moves = _rank_plays(view)
    if rng.random() < _MISTAKE_RATE:
        # A mistake plays all the cards of a low rank. It never wastes a bomb.
        held = count_by_rank(get_ranks(view.hand))
        small = [move for move in moves if isinstance(move, Cards) and _is_small_set(move, held)]
        moves = [*sorted(small, key=lambda move: move.as_declared().rank)[:1], *moves]
    return _put_priority_first(view, moves)


def find_finishing_play(view: View) -> Cards | None:
    wild, lead = _get_wild_and_lead(view)
    if wild is not None:
        return next(WildHand(view.hand, wild).distinct_moves(lead, len(view.hand)), None)
    play = recognise_play(get_ranks(view.hand))
    return Cards(view.hand) if play and (lead is None or play.beats(lead)) else None


def order_calls(view: View, wanted: list[str]) -> list[str]:
    ordered = dict.fromkeys([*wanted, str(Pass()), *view.calls])
    return [call for call in ordered if call in view.calls]


def _is_small_set(move: Cards, held: RankCounts) -> bool:
    play = move.as_declared()
    return not play.power and not move.stand_ins and play.shape.size == held[play.rank] <= 3


def _put_priority_first(view: View, moves: list[Cards | Pass]) -> list[str]:
    """Put a winning play first, or else the best move that a good partner may make."""
    last = find_finishing_play(view)
    first = [last] if last else teamwork.filter_moves(view, moves)[:1]
    return list(dict.fromkeys(map(str, [*first, *moves])))


def _get_wild_and_lead(view: View) -> tuple[Rank | None, Play | None]:
    wild = read_rank(view.wild or "")
    led = read_move(view.lead.move) if view.lead else None
    return wild, led.as_play(wild) if isinstance(led, Cards) else None


def _rank_plays(view: View) -> list[Cards | Pass]:
    position, (wild, lead) = Position.from_view(view), _get_wild_and_lead(view)
    natural = generate_plays(get_ranks(view.hand), lead)
    moves = {play: Cards(pick_cards(view.hand, play.ranks)) for play in natural}
    if wild is not None:
        moves = _add_wilds(view, wild, lead, list(moves.values()))
    if view.lead is None or lead is None:
        return [moves[play] for play in rank_leads(position, list(moves))]
    responses = rank_responses(position, list(moves))
    ranked: list[Cards | Pass] = [moves[play] for play in responses]
    if responses and is_worth_playing(position, responses[0], view.lead.seat, lead):
        return [*ranked, Pass()]
    return [Pass(), *ranked]


def _add_wilds(view: View, wild: int, lead: Play | None, natural: list[Cards]) -> dict[Play, Cards]:
    """Add the moves that use wild cards, and key each by the ranks that it takes from the hand."""
    hand = WildHand(view.hand, wild)
    found = [move for move in natural if lead is None or move.as_play(wild).beats(lead)]
    # Wild cards are worth more in responses, so a lead uses them only to go out.
    found += hand.distinct_moves(lead, 0 if lead else len(view.hand))
    return {replace(move.as_declared(), ranks=get_ranks(move.cards)): move for move in found}


def _rank_calls(view: View, optimism: float) -> list[str]:
    cost = find_best_split(count_by_rank(get_ranks(view.hand))).cost - optimism
    return order_calls(view, [call for call, limit in _MAX_COST_BY_CALL.items() if cost <= limit])
