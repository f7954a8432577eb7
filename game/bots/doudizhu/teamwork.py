"""The rules of cooperation that a peasant follows at every level, unless it has a sure win."""

from typing import TypeAlias

from game.bots.doudizhu.position import Position
from game.rules.cards import Pass, ShownLead
from game.rules.doudizhu.combinations import BOMB, ROCKET, Play
from game.rules.doudizhu.moves import Cards
from game.rules.doudizhu.ranks import RANK_OF, Rank, count_by_rank
from game.rules.doudizhu.view import View

Moves: TypeAlias = list[Cards | Pass]

_NEARLY_OUT = 2
"""A partner with at most this many cards is allowed to keep the lead."""


def filter_moves(view: View, moves: Moves) -> Moves:
    """Return the moves that a good partner may make, in the same order."""
    position = Position.from_view(view)
    if position.seat == position.landlord:
        return moves
    lead = view.lead
    allowed = _filter_responses(position, lead, moves) if lead else _filter_leads(position, moves)
    is_urgent = position.counts[position.landlord] <= _NEARLY_OUT
    can_wait = position.counts[position.partner] <= _NEARLY_OUT or allowed == moves
    if (is_urgent or not can_wait) and not _is_partner_sure_to_win(position, lead):
        allowed = [move for move in moves if _is_sure_win(view, position, move)] or allowed
    return allowed or moves


def _filter_leads(position: Position, moves: Moves) -> Moves:
    singles = _get_singles(moves)
    if _can_feed_partner(position) and singles and min(singles) < max(position.unseen):
        return [singles[min(singles)]]
    if position.counts[position.landlord] == 1:
        return _filter_blocks(position, moves)
    return moves


def _filter_responses(position: Position, lead: ShownLead, moves: Moves) -> Moves:
    is_partners = lead.seat == position.partner
    size, landlord_is_next = len(lead.cards), position.next_seat == position.landlord
    is_dangerous = landlord_is_next and position.counts[position.landlord] == size
    if is_dangerous and size == 1 and RANK_OF[lead.cards[0]] < max(position.unseen):
        return _filter_blocks(position, moves) if _get_singles(moves) else moves
    if not is_partners or (is_dangerous and size > 1):
        return moves
    if position.counts[position.partner] <= _NEARLY_OUT:
        return [Pass()]
    return [move for move in moves if isinstance(move, Pass) or not move.as_declared().power]


def _filter_blocks(position: Position, moves: Moves) -> Moves:
    """Drop the pass, and any single that the landlord's last card might beat needlessly."""
    singles = _get_singles(moves)
    enough = min(max(singles, default=0), max(position.unseen))
    weak = [Pass(), *(move for rank, move in singles.items() if rank < enough)]
    return [move for move in moves if move not in weak]


def _get_singles(moves: Moves) -> dict[Rank, Cards]:
    return {RANK_OF[m.cards[0]]: m for m in moves if isinstance(m, Cards) and len(m.cards) == 1}


def _can_feed_partner(position: Position) -> bool:
    return position.next_seat == position.partner and position.counts[position.partner] == 1


def _is_partner_sure_to_win(position: Position, lead: ShownLead | None) -> bool:
    """Return whether the partner plays next and is certain to play its last card."""
    if lead:
        return _can_feed_partner(position) and lead.seat == position.partner
    return _can_feed_partner(position) and any(position.hand[: min(position.unseen)])


def _is_sure_win(view: View, position: Position, move: Cards | Pass) -> bool:
    """Return whether the landlord can beat neither this move nor any later one but the last."""
    count, unseen = position.counts[position.landlord], count_by_rank(position.unseen)
    may_bomb = (count >= BOMB.size and BOMB.size in unseen) or (
        count >= ROCKET.shape.size and all(unseen[joker] for joker in ROCKET.ranks)
    )

    def keeps_lead(play: Play) -> bool:
        if play == ROCKET or count == 1 < play.shape.size:
            return True
        return not view.wild and not may_bomb and position.is_unbeatable(play)

    if isinstance(move, Pass) or move.stand_ins or not keeps_lead(play := move.as_declared()):
        return False
    return sum(not keeps_lead(later) for later in position.split_after(play).plays) <= 1
