"""Fits the reviews' chances of winning to what happens in self-play, or checks them.

Usage: python -m scripts.training.chances fit|check GAME [--matches N]

`fit` corrects that game's part of `review/analysis/calibration.json`. `check` plays other matches,
prints how often each tenth of the scale came true, and exits 1 if one is more than 7 points off.
"""

import argparse
import json
from collections.abc import Sequence
from random import Random
from statistics import fmean
from typing import NamedTuple

import numpy as np
from tqdm import trange

from game.bots.move_request import LEVELS
from game.records.verifier import ReplayedMatch, replay_record
from review.analysis.calibration import CALIBRATION_PATH, MAX_CHANCE, load_calibration
from review.analysis.match import ANALYSTS, MatchReviewer
from scripts.training.level_matches import play_record
from scripts.training.logistic_regression import fit_log_odds

MAX_ERROR = 0.07
_PENALTY = 30
"""Holds a slope near its present value. The noise of a short search would flatten it."""
_SHIFT_TERM = 10
"""A large constant term needs only a small weight, so the penalty leaves the intercept free."""


class Sample(NamedTuple):
    phase: str | None
    """None if the move and the best one lead to different phases, as a bid and a pass do."""
    side: int
    chance: float
    result: float
    """1 if the mover won, 0 if they lost, and a half for a draw."""


def sample_match(options: argparse.Namespace, number: int) -> list[Sample]:
    """Play a match, and review a random share of its moves. A void deal gives none."""
    seed = f"{options.task}:{options.seed}:{number}"
    level = options.levels[number % len(options.levels)]
    match = replay_record(play_record(options.game, [level], seed, options.seconds))
    assert isinstance(match, ReplayedMatch)
    assert match.scores
    reviewer, rng = MatchReviewer(match, number, options.effort), Random(f"{seed}:moves")
    samples = []
    for ply in range(0 if match.rules.is_void(match.state) else len(match.history)):
        if rng.random() < options.share:
            turn = reviewer.get_turn(ply)
            best, chance, *_ = reviewer.analyst.compare(turn)
            phase, other = (reviewer.analyst.get_phase(turn, move) for move in (best, turn.move))
            result = _get_result(match.scores, turn.seat, match.rules.has_teams)
            side = reviewer.analyst.get_side(turn.position)
            samples.append(Sample(phase if phase == other else None, side, chance, result))
    return samples


def fit(game: str, samples: Sequence[Sample]) -> None:
    """Fit the results to the chances that were given, and fold that into the calibration."""
    calibration = load_calibration()
    for phase, (slope, intercept) in calibration[game].items():
        usable = [s for s in samples if s.phase == phase and 1 - MAX_CHANCE < s.chance < MAX_CHANCE]
        rows = [[np.log(s.chance / (1 - s.chance)), s.side * _SHIFT_TERM] for s in usable]
        terms = np.array(rows, np.float32)
        results = [sample.result for sample in usable]
        scale, shift = fit_log_odds(terms.reshape(-1, 2), results, np.array([1, 0]), _PENALTY)
        fitted = scale * slope, scale * intercept + shift * _SHIFT_TERM
        calibration[game][phase] = [round(float(each), 3) for each in fitted]
    lines = [f"  {json.dumps(name)}: {json.dumps(phases)}" for name, phases in calibration.items()]
    CALIBRATION_PATH.write_text("{\n" + ",\n".join(lines) + "\n}\n")


def check(samples: Sequence[Sample]) -> bool:
    print("tenth   moves  said  came true")
    errors = []
    for tenth in range(10):
        if inside := [s for s in samples if min(int(10 * s.chance), 9) == tenth]:
            said, true = fmean(s.chance for s in inside), fmean(s.result for s in inside)
            errors.append(abs(said - true))
            print(f"{10 * tenth:2}-{10 * tenth + 10:<3} {len(inside):6} {said:6.1%} {true:7.1%}")
    print(f"{len(samples)} moves; the worst tenth is {100 * max(errors):.1f} points off")
    return max(errors) <= MAX_ERROR


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description="Fit or check the reviews' chances of winning.")
    parser.add_argument("task", choices=["fit", "check"])
    parser.add_argument("game", choices=ANALYSTS)
    parser.add_argument("--matches", type=int, default=1000)
    parser.add_argument("--levels", nargs="+", choices=LEVELS, default=["normal"], help="in turn")
    parser.add_argument("--seconds", type=float, default=0.005, help="for a player's move")
    parser.add_argument("--share", type=float, default=0.1, help="of the moves, to be reviewed")
    parser.add_argument("--effort", type=float, default=0.25, help="1 is a real review's search")
    parser.add_argument("--seed", type=int, default=0)
    return parser


def _get_result(scores: Sequence[int], seat: int, has_teams: bool) -> float:
    if not any(scores):
        return 0.5
    return float(scores[seat] > 0 if has_teams else scores[seat] == max(scores))


if __name__ == "__main__":
    arguments = build_parser().parse_args()
    found = [s for n in trange(arguments.matches, disable=None) for s in sample_match(arguments, n)]
    if arguments.task == "fit":
        fit(arguments.game, found)
    elif not check(found):
        raise SystemExit(1)
