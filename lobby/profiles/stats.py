"""A player's results, game by game and match by match."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import Count, Prefetch, Q, QuerySet

from accounts.models import LedgerEntry, User
from game.models import Match, Result
from game.rules import GAMES

WIDTH, HEIGHT = 300, 80


@dataclass(frozen=True, slots=True)
class Chart:
    points: str
    lowest: int
    highest: int


def _build_chart(ratings: Sequence[int]) -> Chart:
    """It takes two ratings or more, oldest first."""
    lowest, highest = min(ratings), max(ratings)
    across, up = WIDTH / (len(ratings) - 1), HEIGHT / max(highest - lowest, 1)
    points = (f"{i * across:.1f},{(highest - rating) * up:.1f}" for i, rating in enumerate(ratings))
    return Chart(" ".join(points), lowest, highest)


MATCHES_CHARTED = 100


@dataclass(frozen=True, slots=True)
class GameStats:
    """At one game, against anyone."""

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
        if game in counts:
            matches, wins, losses = counts[game]
            rating, provisional, course = None, False, None
            if now := estimates.get(game):
                rating, provisional, course = now.rating, now.is_provisional, _course(user, game)
            found.append(
                GameStats(game, rules.title, matches, wins, losses, rating, provisional, course)
            )
    return found


def get_match_history(user: User, reader: User | None) -> QuerySet[Result]:
    """Who played whom at a private table is no stranger's business."""
    results = user.results.order_by("-pk")
    if reader != user:
        results = results.filter(match__table__public=True)
    seats = _seats("match__results")
    return results.select_related("match").defer("match__record").prefetch_related(seats)


def attach_matches(entries: Sequence[LedgerEntry]) -> list[tuple[LedgerEntry, Match | None]]:
    matches = Match.objects.defer("record").prefetch_related(_seats("results"))
    found = matches.in_bulk({entry.match for entry in entries if entry.match})
    return [(entry, found.get(entry.match)) for entry in entries]


def _seats(lookup: str) -> "Prefetch[str]":
    return Prefetch(lookup, Result.objects.select_related("user").order_by("seat"))


def _course(user: User, game: str) -> Chart | None:
    rated = user.results.filter(game=game, rating__isnull=False).order_by("-pk")
    steps = list(rated.values_list("rating", "rating_change")[:MATCHES_CHARTED])[::-1]
    if not steps:
        return None
    ratings = [rating or 0 for rating, _change in steps]
    return _build_chart([ratings[0] - (steps[0][1] or 0), *ratings])
