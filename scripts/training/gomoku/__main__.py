"""Train Gomoku's network from random weights: python -m scripts.training.gomoku GAMES

The network plays itself with a small tree search, and is fitted to what the search found.
"""

import sys
from itertools import cycle

import numpy as np
import torch
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn
from tqdm import trange

from game.bots.engines.gomoku.network import load_network
from game.bots.engines.gomoku.patterns import VARIANTS_BY_RULE
from game.bots.engines.gomoku.root_search import get_search_state
from game.bots.engines.gomoku.weights import WEIGHTS_PATH, Array, Weights
from game.bots.engines.jit import new_struct
from scripts.training.gomoku import self_play
from scripts.training.gomoku.model import Model
from scripts.training.gomoku.tree_search import TREE

_GAMES_PER_ROUND = 150
_RULES = [*["freestyle"] * 3, "renju", *["freestyle"] * 4, "renju", *["freestyle"] * 2, "standard"]
"""Each round is played under the next of these."""
_BATCH = 384
_USES_PER_SAMPLE = 3
_RECENT_SHARE = 0.4
"""Batches are drawn from this share of the samples, as the older ones come from weaker play."""


def play_round(weights: Weights, rule: str, samples: Array) -> int:
    """Write the samples of some games, and return how many there are."""
    search, tree, count = get_search_state(rule), new_struct(TREE), 0
    load_network(search.network, rule, weights)
    variants = np.array(VARIANTS_BY_RULE[rule])
    for _ in range(_GAMES_PER_ROUND):
        while not (length := self_play.play_game(search, tree, variants, samples[count:])):
            pass
        count += length
    return count


def main(games: int) -> None:
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    torch.manual_seed(0)
    self_play.seed(0)
    model, rng = Model(), np.random.default_rng(0)
    # A running average of the weights plays better than the latest ones.
    average = AveragedModel(model, multi_avg_fn=get_ema_multi_avg_fn(0.985), use_buffers=True)
    optimizer = torch.optim.AdamW(model.parameters(), betas=(0.9, 0.98), fused=True)
    rounds = trange(
        -(-games // _GAMES_PER_ROUND), unit_scale=_GAMES_PER_ROUND, unit="game", mininterval=10
    )
    samples, count = np.zeros(0, self_play.SAMPLE), 0
    for number, rule in zip(rounds, cycle(_RULES)):
        if len(samples) < (room := count + _GAMES_PER_ROUND * self_play.MAX_STONES):
            samples = np.resize(samples, room * 5 // 4)
        added = play_round(average.module.export(), rule, samples[count:])
        count += added
        optimizer.param_groups[0]["lr"] = 4e-3 * min(1, 0.1 + 4 * (1 - number / len(rounds)))
        for _ in range(added * _USES_PER_SAMPLE // _BATCH):
            batch = samples[rng.integers(int(count * (1 - _RECENT_SHARE)), count, _BATCH)]
            policy_error, value_error = model.find_gradients(batch)
            torch.nn.utils.clip_grad_norm_(model.parameters(), 2)
            optimizer.step()
            optimizer.zero_grad()
            average.update_parameters(model)
            rounds.set_postfix(policy=policy_error, value=value_error, refresh=False)
    np.savez_compressed(WEIGHTS_PATH, **average.module.export())


if __name__ == "__main__":
    main(int(sys.argv[1]))
