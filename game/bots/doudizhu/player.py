"""From a view to moves in order of merit."""

from dataclasses import replace
from random import Random

from game.bots.doudizhu import manners
from game.bots.doudizhu.following import rank_answers, worth_playing
from game.bots.doudizhu.leading import rank_leads
from game.bots.doudizhu.position import Position
from game.bots.doudizhu.splitting import best_split
from game.rules.cards import Pass
from game.rules.doudizhu.moves import Cards, read_move, read_rank
from game.rules.doudizhu.plays import Play, generate_plays, recognise_play
from game.rules.doudizhu.ranks import Rank, RankCounts, count_by_rank, get_ranks, pick_cards
from game.rules.doudizhu.view import View
from game.rules.doudizhu.wilds import WildHand

_SLIPS = 0.6
# The heaviest hand that is worth each call, boldest first.
_BURDENS = {
    "bid 3": 1.0,
    "bid 2": 2.2,
    "bid 1": 3.4,
    "rob": 1.6,
    "call": 3.4,
    "redouble": -1.5,
    "double": 0.5,
    "show": -2.5,
}


def rank_moves(view: View, dice: Random) -> list[str]:
    if view.stage != "playing":
        return _rank_calls(view, 0)
    return _in_good_order(view, _rank_plays(view))


def rank_moves_loosely(view: View, dice: Random) -> list[str]:
    """As a beginner: it leads its lowest cards without a plan, and answers whatever it can."""
    if view.stage != "playing":
        return _rank_calls(view, dice.uniform(-1, 0.5))
    moves = _rank_plays(view)
    if dice.random() < _SLIPS:
        # A slip is a small play of cards that are low and stand alone, never a bomb thrown away.
        held = count_by_rank(get_ranks(view.hand))
        plain = [move for move in moves if isinstance(move, Cards) and _is_plain(move, held)]
        moves = [*sorted(plain, key=lambda move: move.as_declared().rank)[:1], *moves]
    return _in_good_order(view, moves)


def going_out(view: View) -> Cards | None:
    wild, lead = _wild_and_lead(view)
    if wild is not None:
        return next(WildHand(view.hand, wild).distinct_moves(lead, len(view.hand)), None)
    play = recognise_play(get_ranks(view.hand))
    return Cards(view.hand) if play and (lead is None or play.beats(lead)) else None


def calls_in_order(view: View, worthy: list[str]) -> list[str]:
    return [
        call for call in dict.fromkeys([*worthy, str(Pass()), *view.calls]) if call in view.calls
    ]


def _is_plain(move: Cards, held: RankCounts) -> bool:
    play = move.as_declared()
    return not play.power and not move.stand_ins and play.shape.size == held[play.rank] <= 3


def _in_good_order(view: View, moves: list[Cards | Pass]) -> list[str]:
    last = going_out(view)
    first = [last] if last else manners.polite(view, moves)[:1]
    return list(dict.fromkeys(map(str, [*first, *moves])))


def _wild_and_lead(view: View) -> tuple[Rank | None, Play | None]:
    wild = read_rank(view.wild or "")
    led = read_move(view.lead.move) if view.lead else None
    return wild, led.as_play(wild) if isinstance(led, Cards) else None


def _rank_plays(view: View) -> list[Cards | Pass]:
    position, (wild, lead) = Position.of(view), _wild_and_lead(view)
    if wild is None:
        moves = {
            play: Cards(pick_cards(view.hand, play.ranks))
            for play in generate_plays(get_ranks(view.hand), lead)
        }
    else:
        moves = _with_wilds(view, wild, lead)
    if view.lead is None or lead is None:
        return [moves[play] for play in rank_leads(position, list(moves))]
    answers = rank_answers(position, list(moves))
    ranked: list[Cards | Pass] = [moves[play] for play in answers]
    if answers and worth_playing(position, answers[0], view.lead.seat, lead):
        return [*ranked, Pass()]
    return [Pass(), *ranked]


def _with_wilds(view: View, wild: int, lead: Play | None) -> dict[Play, Cards]:
    """Key each move by the ranks that it really takes from the hand, as planning needs."""
    hand = WildHand(view.hand, wild)
    found = [
        Cards(pick_cards(view.hand, play.ranks))
        for play in generate_plays(get_ranks(view.hand), lead)
    ]
    found = [move for move in found if lead is None or move.as_play(wild).beats(lead)]
    # Wild cards are worth more as answers, so a lead uses them only to go out.
    found += hand.distinct_moves(lead, 0 if lead else len(view.hand))
    return {replace(move.as_declared(), ranks=get_ranks(move.cards)): move for move in found}


def _rank_calls(view: View, optimism: float) -> list[str]:
    burden = best_split(count_by_rank(get_ranks(view.hand))).burden - optimism
    return calls_in_order(view, [call for call, most in _BURDENS.items() if burden <= most])
