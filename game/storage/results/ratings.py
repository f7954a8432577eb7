"""How far one match moves a rating, by game. The more luck decides, the smaller the step.

`python -m benchmarks.rating_steps` finds these values.
"""

from accounts.ratings import MAX_SIGMA
from game.rules.interface import AnyRules

MAX_SIGMAS = {"doudizhu": 3.0, "bigtwo": 1.5, "gomoku": MAX_SIGMA, "wuhu": 5.0}
_UNMEASURED_WITH_LUCK = 2.5


def get_max_sigma(rules: AnyRules) -> float:
    """A game that is not listed takes the usual step of its kind."""
    return MAX_SIGMAS.get(rules.name, MAX_SIGMA if rules.is_board_game else _UNMEASURED_WITH_LUCK)
