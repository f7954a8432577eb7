"""Learning a card game from self-play: a policy gradient, with a critic that sees every hand.

The policy sees only what its seat may see. The critic values each move that the policy might have
made, which teaches far more than the one move played. It is thrown away after training.
"""

from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from tqdm import trange

from game.bots.engines.cards.network import INPUTS
from game.bots.engines.jit import Struct, jit, new_struct
from scripts.training.cards.decisions import DEALS_PER_BATCH, make_batch_type, play_deal
from scripts.training.cards.gradients import teach_critic, teach_policy
from scripts.training.cards.learner import Learner

DEALS_PER_STEP = 1024
_TOP_RATE = 0.01
_FIRST_BONUS, _LAST_BONUS = 0.08, 0.015
"""The weight of the policy's entropy, which keeps it trying other moves."""


class Game(NamedTuple):
    deal_type: np.dtype[Any]
    inputs: int
    """How many of them the policy has."""
    deal_cards: Callable[..., None]
    add_hidden_hands: Callable[..., None]
    """Adds the features that only the critic gets."""


def train(game: Game, deals: int, path: Path) -> None:
    """Train from random weights, and save the policy to `path`."""
    rng, batch = np.random.default_rng(0), new_struct(make_batch_type(game.deal_type))
    policy, critic = Learner(rng, game.inputs), Learner(rng, INPUTS)
    networks = (policy.network, policy.gradient, critic.network, critic.gradient)
    _seed(0)
    steps = trange(deals // DEALS_PER_STEP, unit_scale=DEALS_PER_STEP, unit="deal", mininterval=10)
    for step in steps:
        left = 1 - step / len(steps)
        bonus = _LAST_BONUS + (_FIRST_BONUS - _LAST_BONUS) * left
        _learn(batch, game.deal_cards, game.add_hidden_hands, networks, bonus)
        rate = _TOP_RATE * min((step + 1) / 20, 1, left / 0.8 + 0.01)
        policy.step(rate)
        critic.step(rate)
    policy.save(path)


@jit
def _seed(seed: int) -> None:
    np.random.seed(seed)


@jit
def _learn(batch: Struct, deal_cards: Any, add_hidden_hands: Any, nets: Any, bonus: float) -> None:
    """Play one step's deals, and add up the gradients. The networks take turns in the cache."""
    policy, policy_gradient, critic, critic_gradient = nets
    for _ in range(DEALS_PER_STEP // DEALS_PER_BATCH):
        for index in range(DEALS_PER_BATCH):
            deal_cards(batch.deal, batch.memo)
            play_deal(batch, batch.records[index], policy, add_hidden_hands)
        for index in range(DEALS_PER_BATCH):
            teach_critic(batch.records[index], critic, critic_gradient)
        for index in range(DEALS_PER_BATCH):
            teach_policy(batch.records[index], policy, policy_gradient, bonus)
