"""Choosing an answer to another seat's play."""

from game.bots.doudizhu.position import Position
from game.bots.doudizhu.splitting import best_split
from game.rules.doudizhu.plays import SINGLE, Play
from game.rules.doudizhu.ranks import ACE
from game.rules.interface import Seat

_FEW_CARDS = 4


def rank_answers(position: Position, options: list[Play]) -> list[Play]:
    """Cheapest first: an answer that breaks no chain or bomb leaves the lightest hand."""
    return sorted(options, key=lambda play: _cost(position, play))


def _cost(position: Position, play: Play) -> tuple[int, float]:
    if play.shape.size == sum(position.hand):
        return (0, 0)
    if position.runs_out(play):
        return (1, play.power)
    if play.power:
        return (4, play.rank)
    if position.is_enemy(position.next_seat) and position.lets_enemy_out(play):
        return (3, -play.rank)
    return (2, position.after(play).burden)


def worth_playing(position: Position, answer: Play, leader: Seat, lead: Play) -> bool:
    if answer.shape.size == sum(position.hand):
        return True
    added_burden = position.after(answer).burden - best_split(position.hand).burden
    if not position.is_enemy(leader):
        return _overtakes_partner(position, answer, leader, lead, added_burden)
    if position.runs_out(answer) or min(position.enemy_counts) <= 2:
        return True
    if answer.power:
        return position.counts[leader] <= _FEW_CARDS or position.after(answer).burden <= 1
    return added_burden <= (2.5 if position.counts[leader] <= 2 * _FEW_CARDS else 1.2)


def _overtakes_partner(
    position: Position, answer: Play, partner: Seat, lead: Play, added_burden: float
) -> bool:
    if position.is_enemy(position.next_seat) and position.lets_enemy_out(lead):
        if lead.shape == SINGLE:
            return not answer.power
        return position.holds(answer) and not answer.power
    if answer.power or position.counts[partner] <= 2:
        return False
    return position.runs_out(answer) or (added_burden < 0 and answer.rank < ACE)
