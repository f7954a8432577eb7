"""Rate matches. Whoever writes a rating or queues a match holds the locks on its balances."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any
from uuid import UUID

import msgspec
from msgspec import Struct

from accounts import sql
from accounts.models import Season, Skill, UntalliedMatch, Victory
from accounts.ranking import leaderboards
from accounts.ranking.leaderboards import ALL_GAMES, ALL_TIME, Leaderboard
from accounts.ranking.match_weights import FULL_WEIGHT, apply_weight
from accounts.rating_formula import MAX_SIGMA, Estimate, rate_match
from accounts.site_time import site_date

_SELECT_SKILLS = "SELECT user_id, game, mu, sigma, matches FROM accounts_skill WHERE user_id IN %s"
_REPLACE_SKILL = (
    "ON CONFLICT (user_id, game) DO UPDATE"
    " SET mu = excluded.mu, sigma = excluded.sigma, matches = excluded.matches"
)


class RatingReceipt(Struct, frozen=True):
    """The settings that a match was rated under. They are stored with it, for later recounts."""

    periods: list[str]
    among_bots: bool = False
    max_sigma: float = MAX_SIGMA


@dataclass(frozen=True, slots=True)
class RatedMatch:
    """A match among members or among bots. `users` and `scores` are in order of seat."""

    match: UUID
    game: str
    users: Sequence[int]
    scores: Sequence[int]
    stake: int
    in_teams: bool
    receipt: RatingReceipt
    weight: int = FULL_WEIGHT

    def rate(self, before: Sequence[Estimate]) -> list[Estimate]:
        share = self.weight / FULL_WEIGHT
        return rate_match(before, self.scores, self.in_teams, self.receipt.max_sigma, share)

    def get_rating_leaderboard_key(self, period: str) -> str:
        return Leaderboard("rating", self.game, period, self.receipt.among_bots).key

    def get_points_by_leaderboard(self, score: int) -> dict[str, int]:
        """Return what a score adds on each leaderboard, by key. It adds 0 on those by rating."""
        points, of_bots = apply_weight(score * self.stake, self.weight), self.receipt.among_bots
        return {
            Leaderboard("points", game, period, of_bots).key: points
            for period in self.receipt.periods
            for game in (ALL_GAMES, self.game)
        } | {self.get_rating_leaderboard_key(period): 0 for period in self.receipt.periods}


class RatedOutcome(Struct, frozen=True):
    """A match and each seat's estimate after it. It is stored, so a new field needs a default."""

    rated: RatedMatch
    estimates: Sequence[Estimate]


class RatingBatch:
    """Rates the matches that end at one moment, in memory, and collects what is to be stored."""

    def __init__(self, at: datetime, skills: list[Any], seasons: list[Any]) -> None:
        """Take the rows that the statements of `build_reads` found."""
        day, running = site_date(at), sql.build_objects(Season, seasons)
        self.periods = [
            ALL_TIME,
            leaderboards.get_day_period(day),
            leaderboards.get_week_period(day),
            *map(leaderboards.get_season_period, running),
        ]
        self._at = at
        self._estimates = {(user, game): Estimate(*values) for user, game, *values in skills}
        self._outcomes: list[RatedOutcome] = []

    @staticmethod
    def build_reads(users: Iterable[int], at: datetime) -> list[sql.Statement]:
        return [sql.Statement(_SELECT_SKILLS, [set(users)]), Season.objects.select_at(at)]

    def rate(self, rated: RatedMatch) -> list[tuple[Estimate, Estimate]]:
        """Return each seat's estimate before and after the match."""
        keys = [(user, rated.game) for user in rated.users]
        before = [self._estimates.get(key, Estimate()) for key in keys]
        after = rated.rate(before)
        self._estimates.update(zip(keys, after, strict=True))
        self._outcomes.append(RatedOutcome(rated, after))
        return list(zip(before, after, strict=True))

    def build_writes(self) -> list[sql.Statement]:
        """Build the statements that store the ratings, and queue the matches for the tally."""
        matches = [outcome.rated for outcome in self._outcomes]
        changed = {(user, rated.game) for rated in matches for user in rated.users}
        victories = [victory for rated in matches for victory in _list_victories(rated, self._at)]
        untallied = [
            UntalliedMatch(match=outcome.rated.match, outcome=msgspec.to_builtins(outcome))
            for outcome in self._outcomes
        ]
        return [
            *_build_skill_writes({key: self._estimates[key] for key in changed}),
            *sql.build_insert(Victory, victories),
            *sql.build_insert(UntalliedMatch, untallied),
        ]


def store_skills(game: str, estimates: Mapping[int, Estimate]) -> None:
    """Replace these users' stored ratings. Delete that of a user with no rated match left."""
    rated = {(user, game): new for user, new in estimates.items() if new.matches}
    sql.run_together(*_build_skill_writes(rated))
    if unrated := [user for user, new in estimates.items() if not new.matches]:
        Skill.objects.filter(user__in=unrated, game=game).delete()


def _build_skill_writes(estimates: Mapping[tuple[int, str], Estimate]) -> list[sql.Statement]:
    skills = [
        Skill(user_id=user, game=game, mu=new.mu, sigma=new.sigma, matches=new.matches)
        for (user, game), new in estimates.items()
    ]
    return sql.build_insert(Skill, skills, _REPLACE_SKILL)


def _list_victories(rated: RatedMatch, at: datetime) -> list[Victory]:
    scored = list(zip(rated.users, rated.scores, strict=True))
    winners = [user for user, score in scored if score > 0]
    losers = [user for user, score in scored if score < 0]
    if not winners:
        winners = losers = list(rated.users)
    return [
        Victory(match=rated.match, winner_id=winner, loser_id=loser, at=at)
        for winner in winners
        for loser in losers
        if loser != winner
    ]
