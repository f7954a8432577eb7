"""Putting a match among members, or among bots, on the boards, and taking it off again."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from uuid import UUID

from msgspec import Struct

from accounts import ratings
from accounts.models import Season, Skill, Victory
from accounts.ranking import standings
from accounts.ranking.leaderboards import (
    ALL_GAMES,
    ALL_TIME,
    Leaderboard,
    get_season_key,
    get_week_key,
)
from accounts.ranking.weights import FULL_WEIGHT, weighted
from accounts.ratings import Estimate
from accounts.site_time import site_date


class RatingReceipt(Struct, frozen=True):
    """Where and how a match was counted. It is stored, so that it can be counted again."""

    periods: list[str]
    among_bots: bool = False
    max_sigma: float = ratings.MAX_SIGMA


@dataclass(frozen=True, slots=True)
class RatedMatch:
    """Users and scores are in order of seat."""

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
        return ratings.rate_match(before, self.scores, self.in_teams, self.receipt.max_sigma, share)

    def get_rating_leaderboard_key(self, period: str) -> str:
        return Leaderboard("rating", self.game, period, self.receipt.among_bots).key

    def points_boards(self, period: str) -> list[str]:
        of_bots = self.receipt.among_bots
        return [Leaderboard("points", game, period, of_bots).key for game in (ALL_GAMES, self.game)]


def get_periods_at(moment: datetime) -> list[str]:
    season = Season.objects.at(moment)
    seasons = [get_season_key(season)] if season else []
    return [ALL_TIME, get_week_key(site_date(moment)), *seasons]


def record_rated_match(contest: RatedMatch, at: datetime) -> list[tuple[Estimate, Estimate]]:
    """Return each seat's estimate before and after. Needs the standings' lock."""
    _note_victories(contest, at)
    stored = Skill.objects.filter(user__in=contest.users, game=contest.game)
    found = {known.user_id: known.estimate for known in stored}
    before = [found.get(user, Estimate()) for user in contest.users]
    after = contest.rate(before)
    estimates = dict(zip(contest.users, after, strict=True))
    store_skills(contest.game, estimates)
    ratings = {
        (user, contest.get_rating_leaderboard_key(period)): estimate
        for user, estimate in estimates.items()
        for period in contest.receipt.periods
    }
    update_leaderboards(ratings, added=[contest])
    return list(zip(before, after, strict=True))


def store_skills(game: str, estimates: Mapping[int, Estimate]) -> None:
    """Replace these users' present estimates. Whoever has no rated match has none."""
    Skill.objects.bulk_create(
        (
            Skill(user_id=user, game=game, mu=now.mu, sigma=now.sigma, matches=now.matches)
            for user, now in estimates.items()
            if now.matches
        ),
        update_conflicts=True,
        unique_fields=["user", "game"],
        update_fields=["mu", "sigma", "matches"],
    )
    if unrated := [user for user, now in estimates.items() if not now.matches]:
        Skill.objects.filter(user__in=unrated, game=game).delete()


def update_leaderboards(
    ratings: Mapping[standings.StandingKey, Estimate],
    added: Collection[RatedMatch] = (),
    removed: Collection[RatedMatch] = (),
) -> None:
    """Add or take away matches with their points, and set ratings. Needs the standings' lock."""
    changes = [
        ((user, board), times, score > 0, points)
        for contests, times in ((added, 1), (removed, -1))
        for contest in contests
        for user, score in zip(contest.users, contest.scores, strict=True)
        for board, points in _points_by_board(contest, score).items()
    ]
    with standings.editing({*ratings, *(key for key, *_ in changes)}) as lines:
        for key, times, won, points in changes:
            lines[key].matches += times
            lines[key].wins += times * won
            lines[key].value += times * points
        for key, estimate in ratings.items():
            lines[key].value, lines[key].provisional = estimate.rating, estimate.is_provisional


def _points_by_board(contest: RatedMatch, score: int) -> dict[str, int]:
    points, periods = weighted(score * contest.stake, contest.weight), contest.receipt.periods
    by_points = {board: points for period in periods for board in contest.points_boards(period)}
    return by_points | {contest.get_rating_leaderboard_key(period): 0 for period in periods}


def _note_victories(contest: RatedMatch, at: datetime) -> None:
    scored = list(zip(contest.users, contest.scores, strict=True))
    winners = [user for user, score in scored if score > 0]
    losers = [user for user, score in scored if score < 0]
    if not winners:
        winners = losers = list(contest.users)
    Victory.objects.bulk_create(
        Victory(match=contest.match, winner_id=winner, loser_id=loser, at=at)
        for winner in winners
        for loser in losers
        if loser != winner
    )
