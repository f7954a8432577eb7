"""Compute ratings with openskill's Plackett-Luce model. Nothing here uses the database."""

from collections.abc import Sequence
from dataclasses import dataclass

from openskill.models import PlackettLuce

START_MU, MAX_SIGMA = 25.0, 25 / 3
PROVISIONAL_MATCHES = 20

_MODEL = PlackettLuce()


@dataclass(frozen=True, slots=True)
class Estimate:
    """One player's strength at one game, after some rated matches."""

    mu: float = START_MU
    sigma: float = MAX_SIGMA
    matches: int = 0

    @property
    def rating(self) -> int:
        return round(1500 + 40 * (self.mu - START_MU))

    @property
    def is_provisional(self) -> bool:
        return self.matches < PROVISIONAL_MATCHES


def group_into_sides(scores: Sequence[int], in_teams: bool) -> list[list[int]]:
    """Return the seats of each side. In teams, the winners are one side."""
    seats = range(len(scores))
    if in_teams and any(scores):
        return [[seat for seat in seats if (scores[seat] > 0) == won] for won in (True, False)]
    return [[seat] for seat in seats]


def rate_match(
    before: Sequence[Estimate],
    scores: Sequence[int],
    in_teams: bool,
    max_sigma: float = MAX_SIGMA,
    weight: float = 1,
) -> list[Estimate]:
    """Return each seat's estimate after a match.

    A lower `max_sigma` makes smaller steps, and `weight` is the share of the step that is taken.
    """
    sides = group_into_sides(scores, in_teams)
    sigmas = [min(seat.sigma, max_sigma) for seat in before]
    # openskill sums a team's ratings, so two would always outweigh one. Dividing gives the mean.
    teams = [
        [_MODEL.rating(before[seat].mu / len(side), sigmas[seat] / len(side)) for seat in side]
        for side in sides
    ]
    rated = _MODEL.rate(teams, scores=[scores[side[0]] for side in sides])
    after = list(before)
    for side, team in zip(sides, rated, strict=True):
        for seat, share in zip(side, team, strict=True):
            mu, sigma = before[seat].mu, sigmas[seat]
            after[seat] = Estimate(
                mu + weight * (share.mu * len(side) - mu),
                sigma + weight * (share.sigma * len(side) - sigma),
                before[seat].matches + 1,
            )
    return after
