"""Add rated matches to ratings and leaderboards, or remove them. Needs `lock_leaderboards`."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from uuid import UUID

from msgspec import Struct

from accounts.models import Season, Skill, Victory
from accounts.ranking import leaderboards, standings
from accounts.ranking.leaderboards import ALL_GAMES, ALL_TIME, Leaderboard
from accounts.ranking.match_weights import FULL_WEIGHT, apply_weight
from accounts.rating_formula import MAX_SIGMA, Estimate, rate_match
from accounts.site_time import site_date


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


def get_periods_at(moment: datetime) -> list[str]:
    """Return the keys of the periods that contain the moment: all time, day, week and season."""
    day, season = site_date(moment), Season.objects.at(moment)
    seasons = [leaderboards.get_season_period(season)] if season else []
    return [ALL_TIME, leaderboards.get_day_period(day), leaderboards.get_week_period(day), *seasons]


def record_rated_match(rated: RatedMatch, at: datetime) -> list[tuple[Estimate, Estimate]]:
    """Store new ratings and standings, and return each seat's estimate before and after."""
    _store_victories(rated, at)
    stored = Skill.objects.filter(user__in=rated.users, game=rated.game)
    found = {skill.user_id: skill.estimate for skill in stored}
    before = [found.get(user, Estimate()) for user in rated.users]
    after = rated.rate(before)
    estimates = dict(zip(rated.users, after, strict=True))
    store_skills(rated.game, estimates)
    ratings = {
        (user, rated.get_rating_leaderboard_key(period)): estimate
        for user, estimate in estimates.items()
        for period in rated.receipt.periods
    }
    update_leaderboards(ratings, added=[rated])
    return list(zip(before, after, strict=True))


def store_skills(game: str, estimates: Mapping[int, Estimate]) -> None:
    """Replace these users' stored ratings. Delete that of a user with no rated match left."""
    Skill.objects.bulk_create(
        (
            Skill(user_id=user, game=game, mu=new.mu, sigma=new.sigma, matches=new.matches)
            for user, new in estimates.items()
            if new.matches
        ),
        update_conflicts=True,
        unique_fields=["user", "game"],
        update_fields=["mu", "sigma", "matches"],
    )
    if unrated := [user for user, new in estimates.items() if not new.matches]:
        Skill.objects.filter(user__in=unrated, game=game).delete()


def update_leaderboards(
    ratings: Mapping[standings.StandingKey, Estimate],
    added: Collection[RatedMatch] = (),
    removed: Collection[RatedMatch] = (),
) -> None:
    """Add and remove matches with their points, and set the given ratings."""
    changes = [
        ((user, leaderboard), sign, score > 0, points)
        for batch, sign in ((added, 1), (removed, -1))
        for rated in batch
        for user, score in zip(rated.users, rated.scores, strict=True)
        for leaderboard, points in rated.get_points_by_leaderboard(score).items()
    ]
    with standings.edit_standings({*ratings, *(key for key, *_ in changes)}) as rows:
        for key, sign, won, points in changes:
            rows[key].matches += sign
            rows[key].wins += sign * won
            rows[key].value += sign * points
        for key, estimate in ratings.items():
            rows[key].value, rows[key].provisional = estimate.rating, estimate.is_provisional


def _store_victories(rated: RatedMatch, at: datetime) -> None:
    scored = list(zip(rated.users, rated.scores, strict=True))
    winners = [user for user, score in scored if score > 0]
    losers = [user for user, score in scored if score < 0]
    if not winners:
        winners = losers = list(rated.users)
    Victory.objects.bulk_create(
        Victory(match=rated.match, winner_id=winner, loser_id=loser, at=at)
        for winner in winners
        for loser in losers
        if loser != winner
    )
