"""A player's statistics for each game, and their history of matches."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import Count, Prefetch, Q, QuerySet

from accounts.models import LedgerEntry, User
from game.models import Match, Result
from game.rules import GAMES

CHART_WIDTH, CHART_HEIGHT = 300, 80
MATCHES_CHARTED = 100


@dataclass(frozen=True, slots=True)
class Chart:
    points: str
    lowest: int
    highest: int


def _build_chart(ratings: Sequence[int]) -> Chart:
    """Scale two or more ratings, oldest first, to the points of an SVG line."""
    lowest, highest = min(ratings), max(ratings)
    x_step, y_step = CHART_WIDTH / (len(ratings) - 1), CHART_HEIGHT / max(highest - lowest, 1)
    points = (
        f"{i * x_step:.1f},{(highest - rating) * y_step:.1f}" for i, rating in enumerate(ratings)
    )
    return Chart(" ".join(points), lowest, highest)


@dataclass(frozen=True, slots=True)
class GameStats:
    """A player's totals at one game, rated or not."""

    game: str
    title: str
    matches: int
    wins: int
    losses: int
    rating: int | None
    provisional: bool
    chart: Chart | None

    @property
    def draws(self) -> int:
        return self.matches - self.wins - self.losses


def get_game_stats(user: User) -> list[GameStats]:
    totals = (
        user.results.filter(voided=False)
        .values_list("game")
        .annotate(
            matches=Count("pk"),
            wins=Count("pk", filter=Q(score__gt=0)),
            losses=Count("pk", filter=Q(score__lt=0)),
        )
    )
    counts = {game: rest for game, *rest in totals}
    estimates = {skill.game: skill.estimate for skill in user.skills.all()}
    found = []
    for game, rules in GAMES.items():
        if game not in counts:
            continue
        matches, wins, losses = counts[game]
        rating, provisional, chart = None, False, None
        if estimate := estimates.get(game):
            rating, provisional = estimate.rating, estimate.is_provisional
            chart = _build_rating_chart(user, game)
        stats = GameStats(game, rules.title, matches, wins, losses, rating, provisional, chart)
        found.append(stats)
    return found


def get_match_history(user: User, reader: User | None) -> QuerySet[Result]:
    """Return the user's results, newest first. Only they see those from private tables."""
    results = user.results.order_by("-pk")
    if reader != user:
        results = results.filter(match__table__public=True)
    seats = _prefetch_results("match__results")
    return results.select_related("match").defer("match__record").prefetch_related(seats)


def attach_matches(entries: Sequence[LedgerEntry]) -> list[tuple[LedgerEntry, Match | None]]:
    matches = Match.objects.defer("record").prefetch_related(_prefetch_results("results"))
    found = matches.in_bulk({entry.match for entry in entries if entry.match})
    return [(entry, found.get(entry.match)) for entry in entries]


def _prefetch_results(lookup: str) -> "Prefetch[str]":
    return Prefetch(lookup, Result.objects.select_related("user").order_by("seat"))


def _build_rating_chart(user: User, game: str) -> Chart | None:
    rated = user.results.filter(game=game, rating__isnull=False).order_by("-pk")
    steps = list(rated.values_list("rating", "rating_change")[:MATCHES_CHARTED])[::-1]
    if not steps:
        return None
    ratings = [rating or 0 for rating, _change in steps]
    return _build_chart([ratings[0] - (steps[0][1] or 0), *ratings])
