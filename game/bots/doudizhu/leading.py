"""Choosing a lead."""

from game.bots.doudizhu.position import Position
from game.bots.doudizhu.splitting import best_split
from game.rules.doudizhu.plays import SINGLE, Play


def rank_leads(position: Position, options: list[Play]) -> list[Play]:
    planned = best_split(position.hand).plays
    # A big hand has hundreds of leads, nearly all of which wreck it.
    candidates = [
        play
        for play in options
        if play in planned or play.shape.size <= 2 or play.shape.size == sum(position.hand)
    ]
    return sorted(candidates, key=lambda play: _cost(position, play, play in planned))


def _cost(position: Position, play: Play, planned: bool) -> tuple[int, float]:
    if play.shape.size == sum(position.hand):
        return (0, 0)
    if planned and position.runs_out(play):
        return (1, play.power)
    partner_is_next = not position.is_enemy(position.next_seat)
    if partner_is_next and position.counts[position.next_seat] == 1 and play.shape == SINGLE:
        return (2, play.rank)
    if position.lets_enemy_out(play):
        return (5, -play.rank)
    # Low and long plays go first, as they are the hardest to shed on another's lead.
    return (3 if planned else 4, play.rank - 0.5 * play.shape.size + 20 * play.power)
