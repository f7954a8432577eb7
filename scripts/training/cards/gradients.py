"""What the critic and the policy learn from a deal that has been played."""

import math

import numpy as np

from game.bots.engines.cards.network import OUTPUTS, get_output, load_move, load_situation
from game.bots.engines.jit import Struct, jit
from scripts.training.cards.backpropagation import (
    backpropagate_move,
    backpropagate_output,
    backpropagate_situation,
)
from scripts.training.cards.decisions import SEATS

_TRACE_DECAY = 0.75
"""How much of the critic's error at one decision is passed back to the one before."""
_SURPRISE_WEIGHT = 0.3
"""How far the policy trusts what followed a move, which is noisy, over the critic's estimate."""


@jit
def teach_critic(record: Struct, critic: Struct, gradient: Struct) -> None:
    """Work back from the end by expected Sarsa(lambda), and give each option its advantage."""
    target = record.outcome
    for number in range(record.count - 1, -1, -1):
        decision = record.decisions[number]
        load_situation(critic, decision.situation)
        for step in range(decision.count):  # The chosen one is last, and so stays loaded.
            option = decision.options[(decision.chosen + 1 + step) % decision.count]
            _estimate_outcome(critic, option, decision.seat, record.seats)
        chosen = decision.options[decision.chosen]
        surprise = _get_payoff(target, decision.seat) - _get_payoff(chosen.outcome, decision.seat)
        chosen.advantage += _SURPRISE_WEIGHT * surprise / chosen.chance
        for half in range(0, OUTPUTS, SEATS):
            for step in range(record.seats):
                at = half + (decision.seat + step) % record.seats
                error = target[at] - chosen.outcome[at]
                backpropagate_output(critic, gradient, half + step, error)
                target[at] = _TRACE_DECAY * error
                for index in range(decision.count):
                    option = decision.options[index]
                    target[at] += option.chance * option.outcome[at]
        backpropagate_move(critic, gradient, chosen.features)
        backpropagate_situation(gradient, decision.situation)


@jit
def teach_policy(record: Struct, policy: Struct, gradient: Struct, bonus: float) -> None:
    """Add the policy gradient of every option, not only the one played, with an entropy bonus."""
    for number in range(record.count):
        decision, mean = record.decisions[number], 0.0
        for index in range(decision.count):
            option = decision.options[index]
            option.advantage -= bonus * option.score
            mean += option.chance * option.advantage
        decision.situation.count = decision.seen
        load_situation(policy, decision.situation)
        for index in range(decision.count):
            option = decision.options[index]
            option.features.count = option.seen
            load_move(policy, option.features)
            backpropagate_output(policy, gradient, 0, option.chance * (option.advantage - mean))
            backpropagate_move(policy, gradient, option.features)
        backpropagate_situation(gradient, decision.situation)


@jit
def _estimate_outcome(critic: Struct, option: Struct, seat: int, seats: int) -> None:
    """The critic's outputs count the seats from the one on turn."""
    load_move(critic, option.features)
    for step in range(seats):
        other = (seat + step) % seats
        option.outcome[other] = 1 / (1 + math.exp(np.float32(-get_output(critic, step))))
        option.outcome[SEATS + other] = get_output(critic, SEATS + step)
    option.advantage = _get_payoff(option.outcome, seat)


@jit
def _get_payoff(outcome: Struct, seat: int) -> float:
    return float(2 * outcome[seat] + outcome[SEATS + seat])
