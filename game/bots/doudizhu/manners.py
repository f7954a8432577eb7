"""What peasants owe each other, at every level. Only a sure win comes before it."""

from typing import TypeAlias

from game.bots.doudizhu.position import Position
from game.rules.cards import Pass, ShownLead
from game.rules.doudizhu.moves import Cards
from game.rules.doudizhu.plays import BOMB, ROCKET, Play
from game.rules.doudizhu.ranks import RANK_OF, Rank, count_by_rank
from game.rules.doudizhu.view import View

Moves: TypeAlias = list[Cards | Pass]

_GOING_OUT = 2
"""A partner with no more cards than this is left the lead."""


def polite(view: View, moves: Moves) -> Moves:
    """Return those of the moves that a good partner may make, in the same order."""
    position = Position.of(view)
    if position.seat == position.landlord:
        return moves
    allowed = _answers(position, view.lead, moves) if view.lead else _leads(position, moves)
    is_urgent = position.counts[position.landlord] <= _GOING_OUT
    can_wait = position.counts[position.partner] <= _GOING_OUT or allowed == moves
    if (is_urgent or not can_wait) and not _partner_is_home(position, view.lead):
        allowed = [move for move in moves if _wins_surely(view, position, move)] or allowed
    return allowed or moves


def _leads(position: Position, moves: Moves) -> Moves:
    singles = _singles(moves)
    if _can_feed(position) and singles and min(singles) < max(position.unseen):
        return [singles[min(singles)]]
    if position.counts[position.landlord] == 1:
        return _blocks(position, moves)
    return moves


def _answers(position: Position, lead: ShownLead, moves: Moves) -> Moves:
    is_partners = lead.seat == position.partner
    size, landlord_is_next = len(lead.cards), position.next_seat == position.landlord
    is_dangerous = landlord_is_next and position.counts[position.landlord] == size
    if is_dangerous and size == 1 and RANK_OF[lead.cards[0]] < max(position.unseen):
        return _blocks(position, moves) if _singles(moves) else moves
    if not is_partners or (is_dangerous and size > 1):
        return moves
    if position.counts[position.partner] <= _GOING_OUT:
        return [Pass()]
    return [move for move in moves if isinstance(move, Pass) or not move.as_declared().power]


def _blocks(position: Position, moves: Moves) -> Moves:
    """Longer plays, and the singles that stop a last card as surely as the highest does."""
    singles = _singles(moves)
    enough = min(max(singles, default=0), max(position.unseen))
    weak = [Pass(), *(move for rank, move in singles.items() if rank < enough)]
    return [move for move in moves if move not in weak]


def _singles(moves: Moves) -> dict[Rank, Cards]:
    return {RANK_OF[m.cards[0]]: m for m in moves if isinstance(m, Cards) and len(m.cards) == 1}


def _can_feed(position: Position) -> bool:
    return position.next_seat == position.partner and position.counts[position.partner] == 1


def _partner_is_home(position: Position, lead: ShownLead | None) -> bool:
    """The partner plays next, and is sure to be rid of its last card."""
    if lead:
        return _can_feed(position) and lead.seat == position.partner
    return _can_feed(position) and any(position.hand[: min(position.unseen)])


def _wins_surely(view: View, position: Position, move: Cards | Pass) -> bool:
    """The landlord can beat neither this, nor any later play but the last."""
    count, unseen = position.counts[position.landlord], count_by_rank(position.unseen)
    may_bomb = (count >= BOMB.size and BOMB.size in unseen) or (
        count >= ROCKET.shape.size and all(unseen[joker] for joker in ROCKET.ranks)
    )

    def stands(play: Play) -> bool:
        if play == ROCKET or count == 1 < play.shape.size:
            return True
        return not view.wild and not may_bomb and position.holds(play)

    if isinstance(move, Pass) or move.stand_ins or not stands(play := move.as_declared()):
        return False
    return sum(not stands(later) for later in position.after(play).plays) <= 1
