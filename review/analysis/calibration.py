"""Turns an engine's log odds into a chance that comes true.

`scripts.training.chances` fits a slope and an intercept for each phase of each game.
"""

import json
import math
from functools import cache
from pathlib import Path

CALIBRATION_PATH = Path(__file__).with_name("calibration.json")
MAX_CHANCE = 0.98
"""Short of the end or a sure win, as players go wrong even in positions that an engine wins."""


@cache
def load_calibration() -> dict[str, dict[str, list[float]]]:
    return dict(json.loads(CALIBRATION_PATH.read_text()))


def to_chance(game: str, phase: str, log_odds: float, side: int = 1) -> float:
    """`side` is -1 for White on a board, so that the two colours' chances add up to 1."""
    slope, intercept = load_calibration()[game][phase]
    chance = (1 + math.tanh((slope * log_odds + side * intercept) / 2)) / 2
    return min(max(chance, 1 - MAX_CHANCE), MAX_CHANCE)


def to_log_odds(share: float) -> float:
    """Return the log odds of a share, which are finite even if that is 0 or 1."""
    return math.log((share + 0.01) / (1.01 - share))
