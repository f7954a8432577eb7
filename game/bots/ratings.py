"""The levels' ratings, and the Elo formula that rates a person against them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple

from game.bots.move_request import LEVELS, Level
from game.rules import GAMES

NORMAL_RATING = 1500
SCALE = 400
"""A lead of this much makes a win ten times as likely as a loss."""


class ArenaResult(NamedTuple):
    share: float
    matches: int
    opponents: int = 1
    """How many sides of the lower level the higher one played against."""

    @property
    def lead(self) -> int:
        """The higher level's lead. Half a win and half a loss keep a clean sweep finite."""
        odds = (self.share * self.matches + 0.5) / ((1 - self.share) * self.matches + 0.5)
        return round(SCALE * math.log10(odds * self.opponents))


ARENA_RESULTS = {
    "doudizhu": (ArenaResult(0.678, 400), ArenaResult(0.657, 300)),
    "bigtwo": (ArenaResult(0.4, 500, opponents=3), ArenaResult(0.405, 400, opponents=3)),
    "gomoku": (ArenaResult(0.95, 20), ArenaResult(1, 20)),
    "wuhu": (ArenaResult(0.95, 20), ArenaResult(0.875, 20)),
}
"""Normal against easy, and hard against normal, from docs/computer.md."""

LEVEL_RATINGS: dict[str, dict[Level, int]] = {
    game: {
        "easy": NORMAL_RATING - normal.lead,
        "normal": NORMAL_RATING,
        "hard": NORMAL_RATING + hard.lead,
    }
    for game, (normal, hard) in ARENA_RESULTS.items()
}
"""A game that is not listed has no practice rating."""

_BOARD_STEPS, _CARD_STEPS = (240, 32), (80, 16)
"""The most that the first match moves a rating, and the least that this limit falls to."""
_MATCHES_TO_HALVE_STEP = 5


class Opposition(NamedTuple):
    rating: float
    """The rating at which a player would win half the time."""
    influence: float = 1
    """The player's share of their side."""


@dataclass(frozen=True, slots=True)
class PracticeRating:
    game: str
    value: float
    matches: int = 0

    @classmethod
    def start(cls, game: str) -> "PracticeRating":
        """Return a new player's rating, which is halfway between easy and normal."""
        return cls(game, (LEVEL_RATINGS[game]["easy"] + NORMAL_RATING) / 2)

    @property
    def nearest_level(self) -> Level:
        return min(LEVELS, key=lambda level: abs(LEVEL_RATINGS[self.game][level] - self.value))

    def after_match(self, opposition: Opposition, outcome: float) -> "PracticeRating":
        """Return the rating after a match. `outcome` is 1 for a win, and 0.5 for a draw."""
        first, least = _BOARD_STEPS if GAMES[self.game].is_board_game else _CARD_STEPS
        step = max(least, first / (1 + self.matches / _MATCHES_TO_HALVE_STEP))
        lead = (self.value - opposition.rating) * opposition.influence
        expected = 1 / (1 + 10 ** (-lead / SCALE))
        change = step * opposition.influence * (outcome - expected)
        return PracticeRating(self.game, self.value + change, self.matches + 1)


def measure_opposition(
    game: str, opponents: Sequence[Level], partners: Sequence[Level] = ()
) -> Opposition:
    """Combine the computers at a table. A team is as strong as its average."""
    ratings = LEVEL_RATINGS[game]
    if not GAMES[game].has_teams:
        # Only one can win, so each further opponent lengthens the odds.
        return Opposition(SCALE * math.log10(sum(10 ** (ratings[o] / SCALE) for o in opponents)))
    size = 1 + len(partners)
    needed = size * fmean(ratings[level] for level in opponents)
    return Opposition(needed - sum(ratings[level] for level in partners), 1 / size)
