"""Learning a card game from self-play: a policy gradient, with a critic that sees every hand.

The policy sees only what its seat may see. The critic is thrown away after training.
"""

import math
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from tqdm import trange

from game.bots.engines.cards import interface
from game.bots.engines.cards.move_list import FEATURES, MEMO, MOVE_LIST
from game.bots.engines.cards.network import load_situation, score_move, score_moves
from game.bots.engines.jit import Struct, define_struct, jit, new_struct
from scripts.training.backpropagation import Learner, backpropagate_move, backpropagate_situation

DEALS_PER_STEP = 128
_MAX_DECISIONS = 200
_TD_LAMBDA = 0.7
"""How far a decision's return is the actual outcome, rather than the critic's next estimate."""
_DECISION = define_struct(
    moves=MOVE_LIST, all_hands=FEATURES, seat=np.int64, chosen=np.int64, value=np.float64
)
_EPISODE = define_struct(
    decisions=(_DECISION, _MAX_DECISIONS),
    memo=MEMO,
    no_features=FEATURES,
    returns=(np.float64, 4),
    entropy=np.float64,
    error=np.float64,
)


def train(
    deal: Struct,
    deal_cards: Callable[..., None],
    critic_inputs: Callable[..., None],
    path: Path,
    deals: int,
) -> None:
    """Train, and save to `path`. The game's two compiled functions deal, and feed the critic."""
    rng = np.random.default_rng(0)
    policy, critic, episode = Learner(rng), Learner(rng), new_struct(_EPISODE)
    networks = (policy.network, policy.gradient, critic.network, critic.gradient)
    _seed(0)
    steps = trange(deals // DEALS_PER_STEP, unit_scale=DEALS_PER_STEP, unit="deal", mininterval=10)
    for step in steps:
        left = 1 - step / len(steps)
        for _ in range(DEALS_PER_STEP // 32):
            _learn(deal, deal_cards, critic_inputs, episode, networks, 0.006 + 0.03 * left)
        rate = 1.5e-3 * min(left + 0.01, (step + 1) / 200, 0.7)
        policy.step(rate)
        critic.step(rate)
        steps.set_postfix(entropy=episode.entropy, critic=episode.error, refresh=False)
        if step % 1000 == 0:
            policy.save(path)
    policy.save(path)


@jit
def _seed(seed: int) -> None:
    np.random.seed(seed)


@jit
def _learn(
    deal: Struct, deal_cards: Any, critic_inputs: Any, episode: Struct, nets: Any, bonus: float
) -> None:
    """Play 32 deals, and add up the gradients. `bonus` weighs the policy's entropy."""
    policy, gradient, critic, critic_gradient = nets
    for _ in range(32):
        deal_cards(deal, episode.memo)
        made = _play_deal(deal, critic_inputs, episode, policy, critic)
        for seat in range(deal.seats):
            episode.returns[seat] = interface.get_payoff(deal, seat)
        for index in range(made - 1, -1, -1):
            decision = episode.decisions[index]
            advantage = episode.returns[decision.seat] - decision.value
            episode.returns[decision.seat] = decision.value + _TD_LAMBDA * advantage
            episode.error += 1e-5 * (advantage**2 - episode.error)
            load_situation(critic, decision.all_hands)
            backpropagate_move(critic, critic_gradient, episode.no_features, advantage)
            backpropagate_situation(critic_gradient, decision.all_hands)
            entropy = _add_policy_gradient(policy, gradient, decision, advantage, bonus)
            episode.entropy += 1e-5 * (entropy - episode.entropy)


@jit
def _play_deal(
    deal: Struct, critic_inputs: Any, episode: Struct, policy: Struct, critic: Struct
) -> int:
    made, memo = 0, episode.memo
    while not deal.is_over:
        decision = episode.decisions[made]
        moves, decision.chosen = decision.moves, 0
        interface.list_moves(deal, moves, memo)
        if moves.count > 1:
            interface.extract_features(deal, moves, memo)
            decision.chosen = _sample_move(moves, score_moves(policy, moves))
            critic_inputs(deal, decision.all_hands, memo)
            load_situation(critic, decision.all_hands)
            decision.seat, decision.value = deal.turn, score_move(critic, episode.no_features)
            made += 1
        interface.make_move(deal, moves.cards[decision.chosen], moves.plays[decision.chosen])
    return made


@jit
def _sample_move(moves: Struct, best: int) -> int:
    """Turn the scores into probabilities in place, and sample a move from them."""
    top, total = moves.scores[best], 0.0
    for index in range(moves.count):
        moves.scores[index] = math.exp(max(moves.scores[index] - top, -30))
        total += moves.scores[index]
    chosen, left = best, np.random.random()
    for index in range(moves.count):
        moves.scores[index] /= total
        if 0 <= left < moves.scores[index]:
            chosen = index
        left -= moves.scores[index]
    return chosen


@jit
def _add_policy_gradient(
    policy: Struct, gradient: Struct, decision: Struct, advantage: float, bonus: float
) -> float:
    """Add one decision's policy gradient, with an entropy bonus. Return the entropy."""
    moves, entropy, is_loaded = decision.moves, 0.0, False
    for index in range(moves.count):
        entropy -= moves.scores[index] * math.log(moves.scores[index])
    for index in range(moves.count):
        chance = moves.scores[index]
        delta = advantage * ((index == decision.chosen) - chance)
        delta -= bonus * chance * (math.log(chance) + entropy)
        # Most deltas are tiny. Applying a random few of them, enlarged, is the same on average.
        if abs(delta) > 0.02 * np.random.random():
            if not is_loaded:
                load_situation(policy, moves.situation)
                is_loaded = True
            delta = math.copysign(max(abs(delta), 0.02), delta)
            backpropagate_move(policy, gradient, moves.features[index], delta)
    if is_loaded:
        backpropagate_situation(gradient, moves.situation)
    return entropy
