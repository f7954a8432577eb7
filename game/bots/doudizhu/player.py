"""From a view to moves in order of merit."""

from dataclasses import replace
from random import Random

from game.bots.doudizhu.following import rank_answers, worth_playing
from game.bots.doudizhu.leading import rank_leads
from game.bots.doudizhu.position import Position
from game.bots.doudizhu.splitting import best_split
from game.rules.doudizhu.generation import plays
from game.rules.doudizhu.moves import Cards, read_move, read_rank
from game.rules.doudizhu.plays import Play
from game.rules.doudizhu.ranks import pick, ranks_of, tally
from game.rules.doudizhu.view import View
from game.rules.doudizhu.wilds import WildHand

PASS = "pass"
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
    if view.stage != "playing" or view.seat is None or view.landlord is None:
        return _rank_calls(view)
    position = Position.of(view, view.seat, view.landlord)
    wild, lead = read_rank(view.wild or ""), None
    if view.lead and isinstance(led := read_move(view.lead.move), Cards):
        lead = led.as_play(wild)
    if wild is None:
        moves = {
            play: Cards(pick(view.hand, play.ranks)) for play in plays(ranks_of(view.hand), lead)
        }
    else:
        moves = _with_wilds(view, wild, lead)
    if view.lead is None or lead is None:
        return [str(moves[play]) for play in rank_leads(position, list(moves))]
    answers = rank_answers(position, list(moves))
    written = [str(moves[play]) for play in answers]
    if answers and worth_playing(position, answers[0], view.lead.seat, lead):
        return [*written, PASS]
    return [PASS, *written]


def _with_wilds(view: View, wild: int, lead: Play | None) -> dict[Play, Cards]:
    """Key each move by the ranks that it really takes from the hand, as planning needs."""
    hand = WildHand(view.hand, wild)
    found = [Cards(pick(view.hand, play.ranks)) for play in plays(ranks_of(view.hand), lead)]
    found = [move for move in found if lead is None or move.as_play(wild).beats(lead)]
    # Wild cards are worth more as answers, so a lead uses them only to go out.
    found += hand.examples(lead, 0 if lead else len(view.hand))
    return {replace(move.as_read(), ranks=ranks_of(move.cards)): move for move in found}


def _rank_calls(view: View) -> list[str]:
    burden = best_split(tally(ranks_of(view.hand))).burden
    worthy = [call for call, most in _BURDENS.items() if burden <= most]
    return [call for call in dict.fromkeys([*worthy, PASS, *view.calls]) if call in view.calls]
