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
from game.bots.engines.jit import Struct, jit, new_struct
from game.bots.engines.wuhu.evaluation import WEIGHTS_PATH, WEIGHTS_SHAPE, evaluate, load_weights
from game.bots.engines.wuhu.position import POSITION, write_position
from game.bots.move_request import History, MoveRequest, SearchBudget
from game.rules import GAMES
from scripts.training.logistic_regression import fit_log_odds

RULES = GAMES["wuhu"]
_UNIT_WEIGHTS = np.eye(math.prod(WEIGHTS_SHAPE), dtype=np.int32).reshape(-1, *WEIGHTS_SHAPE)


@jit
def count_terms(position: Struct, unit_weights: Struct) -> Struct:
    return np.array([evaluate(position, weights) for weights in unit_weights], np.float32)


def play_game(rng: Random) -> Iterator[tuple[Struct, float]]:
    state, position, seen = RULES.start({"preset": "classic"}, {}), new_struct(POSITION), []
    history: History = ()
    random_moves = rng.randrange(2, 9)
    while (seat := RULES.turn(state)) is not None and state.quiet_steps < 16:
        view = RULES.view(state, seat)
        move = rng.choice(view.moves)
        if len(history) >= random_moves:
            budget = SearchBudget(0.002, rng.getrandbits(31))
            move = bots.rank_moves(MoveRequest("wuhu", view, history, "hard", budget))[0]
        before, state = state, RULES.play(state, RULES.read_move(move))
        # The search stops only where nothing is about to be captured.
        if len(history) >= random_moves and not before.owed and not state.owed:
            write_position(position, before)
            seen.append((count_terms(position, _UNIT_WEIGHTS), seat))
        history = (*history, (seat, move))
    scores = RULES.scores(state) or (0, 0)
    return ((counts, (1 + scores[seat]) / 2) for counts, seat in seen)


def main(games: int) -> None:
    rng = Random(WEIGHTS_PATH.read_text())
    samples = [sample for _ in trange(games, mininterval=10) for sample in play_game(rng)]
    counts, results = zip(*samples, strict=True)
    weights = fit_log_odds(np.array(counts), results, load_weights().ravel() / 100, penalty=300)
    rows = np.round(100 * weights).astype(int).reshape(-1, WEIGHTS_SHAPE[-1])
    WEIGHTS_PATH.write_text("[\n" + ",\n".join(json.dumps(row) for row in rows.tolist()) + "\n]\n")


if __name__ == "__main__":
    main(int(sys.argv[1]))
