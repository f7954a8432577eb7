"""Rules of thumb for choosing a lead, or a response to another seat's play."""

from game.bots.doudizhu.hand_split import find_best_split
from game.bots.doudizhu.position import Position
from game.rules.doudizhu.combinations import SINGLE, Play
from game.rules.doudizhu.ranks import ACE
from game.rules.interface import Seat

_FEW_CARDS = 4


def rank_leads(position: Position, options: list[Play]) -> list[Play]:
    planned = find_best_split(position.hand).plays
    # A big hand has hundreds of leads, nearly all of which wreck it.
    candidates = [
        play
        for play in options
        if play in planned or play.shape.size <= 2 or play.shape.size == sum(position.hand)
    ]
    return sorted(candidates, key=lambda play: _get_lead_cost(position, play, play in planned))


def _get_lead_cost(position: Position, play: Play, planned: bool) -> tuple[int, float]:
    if play.shape.size == sum(position.hand):
        return (0, 0)
    if planned and position.is_winning_run(play):
        return (1, play.power)
    partner_is_next = not position.is_enemy(position.next_seat)
    if partner_is_next and position.counts[position.next_seat] == 1 and play.shape == SINGLE:
        return (2, play.rank)
    if position.lets_enemy_out(play):
        return (5, -play.rank)
    # Low and long plays go first, as they are the hardest to shed on another's lead.
    return (3 if planned else 4, play.rank - 0.5 * play.shape.size + 20 * play.power)


def rank_responses(position: Position, options: list[Play]) -> list[Play]:
    """Sort responses from the cheapest: the one that leaves the best hand behind."""
    return sorted(options, key=lambda play: _get_response_cost(position, play))


def _get_response_cost(position: Position, play: Play) -> tuple[int, float]:
    if play.shape.size == sum(position.hand):
        return (0, 0)
    if position.is_winning_run(play):
        return (1, play.power)
    if play.power:
        return (4, play.rank)
    if position.is_enemy(position.next_seat) and position.lets_enemy_out(play):
        return (3, -play.rank)
    return (2, position.split_after(play).cost)


def is_worth_playing(position: Position, response: Play, leader: Seat, lead: Play) -> bool:
    if response.shape.size == sum(position.hand):
        return True
    added_cost = position.split_after(response).cost - find_best_split(position.hand).cost
    if not position.is_enemy(leader):
        return _should_overtake_partner(position, response, leader, lead, added_cost)
    if position.is_winning_run(response) or min(position.enemy_counts) <= 2:
        return True
    if response.power:
        return position.counts[leader] <= _FEW_CARDS or position.split_after(response).cost <= 1
    return added_cost <= (2.5 if position.counts[leader] <= 2 * _FEW_CARDS else 1.2)


def _should_overtake_partner(
    position: Position, response: Play, partner: Seat, lead: Play, added_cost: float
) -> bool:
    if position.is_enemy(position.next_seat) and position.lets_enemy_out(lead):
        if lead.shape == SINGLE:
            return not response.power
        return position.is_unbeatable(response) and not response.power
    if response.power or position.counts[partner] <= 2:
        return False
    return position.is_winning_run(response) or (added_cost < 0 and response.rank < ACE)
