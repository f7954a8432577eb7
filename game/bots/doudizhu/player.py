"""From a view to moves in order of merit."""

from game.bots.doudizhu.following import rank_answers, worth_playing
from game.bots.doudizhu.leading import rank_leads
from game.bots.doudizhu.position import Position
from game.bots.doudizhu.splitting import best_split
from game.rules.doudizhu.generation import plays
from game.rules.doudizhu.moves import Bid, Cards, Pass
from game.rules.doudizhu.plays import Play
from game.rules.doudizhu.ranks import pick, ranks_of, tally
from game.rules.doudizhu.view import View

PASS = str(Pass())
# The heaviest hand that is worth each bid.
_BID_BURDENS = {3: 1.0, 2: 2.2, 1: 3.4}


def rank_moves(view: View) -> list[str]:
    if view.seat is None or view.landlord is None:
        return _rank_bids(view)
    position = Position.of(view, view.seat, view.landlord)
    hand = ranks_of(view.hand)
    if view.lead is None:
        return _written(view, rank_leads(position, list(plays(hand))))
    lead = Cards(view.lead.cards).as_play()
    answers = rank_answers(position, list(plays(hand, lead)))
    if answers and worth_playing(position, answers[0], view.lead.seat, lead):
        return [*_written(view, answers), PASS]
    return [PASS, *_written(view, answers)]


def _rank_bids(view: View) -> list[str]:
    burden = best_split(tally(ranks_of(view.hand))).burden
    worthy = [str(Bid(points)) for points, most in _BID_BURDENS.items() if burden <= most]
    return [call for call in dict.fromkeys([*worthy, PASS, *view.calls]) if call in view.calls]


def _written(view: View, chosen: list[Play]) -> list[str]:
    return [str(Cards(pick(view.hand, play.ranks))) for play in chosen]
