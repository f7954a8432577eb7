"""Refit Wuhu Qi's weights to quick games against itself: python -m scripts.training.wuhu GAMES

Each run starts from the current weights. A position's value is fitted to the game's result.
"""

import json
import math
import sys
from collections.abc import Iterator
from random import Random

import numpy as np
from tqdm import trange

from game import bots
from game.bots.engines.compiling import Struct, compiled, new
from game.bots.engines.wuhu.judging import SHAPE, WEIGHTS, evaluate, stored_weights
from game.bots.engines.wuhu.notation import write_position
from game.bots.engines.wuhu.position import POSITION
from game.bots.request import History, MoveRequest, SearchBudget
from game.rules import GAMES
from scripts.training.regression import fit_log_odds

RULES = GAMES["wuhu"]
_ONE_EACH = np.eye(math.prod(SHAPE), dtype=np.int32).reshape(-1, *SHAPE)


@compiled
def count_terms(position: Struct, one_each: Struct) -> Struct:
    return np.array([evaluate(position, weights) for weights in one_each], np.float32)


def play(dice: Random) -> Iterator[tuple[Struct, float]]:
    state, position, seen = RULES.start({"preset": "classic"}, {}), new(POSITION), []
    history: History = ()
    random_moves = dice.randrange(2, 9)
    while (seat := RULES.turn(state)) is not None and state.quiet_steps < 16:
        view = RULES.view(state, seat)
        move = dice.choice(view.moves)
        if len(history) >= random_moves:
            budget = SearchBudget(0.002, dice.getrandbits(31))
            move = bots.rank_moves(MoveRequest("wuhu", view, history, "hard", budget))[0]
        before, state = state, RULES.play(state, RULES.read_move(move))
        # The search stops only where nothing is about to be captured.
        if len(history) >= random_moves and not before.owed and not state.owed:
            write_position(position, before)
            seen.append((count_terms(position, _ONE_EACH), seat))
        history = (*history, (seat, move))
    scores = RULES.scores(state) or (0, 0)
    return ((counts, (1 + scores[seat]) / 2) for counts, seat in seen)


def main(games: int) -> None:
    dice = Random(WEIGHTS.read_text())
    samples = [sample for _ in trange(games, mininterval=10) for sample in play(dice)]
    counts, results = zip(*samples, strict=True)
    weights = fit_log_odds(np.array(counts), results, stored_weights().ravel() / 100, stiffness=300)
    rows = np.round(100 * weights).astype(int).reshape(-1, SHAPE[-1])
    WEIGHTS.write_text("[\n" + ",\n".join(json.dumps(row) for row in rows.tolist()) + "\n]\n")


if __name__ == "__main__":
    main(int(sys.argv[1]))
