"""Read a leaderboard, at a cost that does not grow with the number of its players."""

from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import Literal, TypeAlias

from django.db.models import F, QuerySet, Sum, Window

from accounts.models import Season, Standing, Tally, User

Measure: TypeAlias = Literal["points", "rating"]
ALL_GAMES, ALL_TIME = "", "all"


def get_week_period(day: date) -> str:
    return f"{day:%G-W%V}"


def get_season_period(season: Season) -> str:
    return f"season-{season.pk}"


@dataclass(frozen=True, slots=True)
class LeaderboardRow:
    place: int
    standing: Standing


@dataclass(frozen=True)
class Leaderboard:
    """One leaderboard, which Django's Paginator can count and slice. Ties share a place."""

    measure: Measure
    game: str
    period: str
    of_bots: bool = False

    @property
    def key(self) -> str:
        bots = "bots:" if self.of_bots else ""
        return f"{self.measure}:{bots}{self.game}:{self.period}"

    def __len__(self) -> int:
        return self._size

    def __getitem__(self, page: slice) -> list[LeaderboardRow]:
        running_total = Window(Sum("players"), order_by=F("value").desc())
        tallies = self._tallies.annotate(cumulative=running_total).order_by("-value")
        first = tallies.filter(cumulative__gt=page.start).first()
        if first is None:
            return []
        above = first.cumulative - first.players
        rest = self._standings.filter(value__lte=first.value).order_by("-value", "user_id")
        rows = rest.prefetch_related("user__balance")[page.start - above : page.stop - above]
        result, place, value = [], above + 1, first.value
        for position, standing in enumerate(rows, page.start + 1):
            if standing.value != value:
                place, value = position, standing.value
            result.append(LeaderboardRow(place, standing))
        return result

    def get_row(self, user: User) -> LeaderboardRow | None:
        standing = self._standings.filter(user=user).first()
        if standing is None:
            return None
        standing.user = user
        above = _count_players(self._tallies.filter(value__gt=standing.value))
        return LeaderboardRow(above + 1, standing)

    @cached_property
    def _size(self) -> int:
        return _count_players(self._tallies)

    @property
    def _tallies(self) -> QuerySet[Tally]:
        return Tally.objects.filter(board=self.key)

    @property
    def _standings(self) -> QuerySet[Standing]:
        return Standing.objects.filter(board=self.key, listed=True)


def _count_players(tallies: QuerySet[Tally]) -> int:
    return int(tallies.aggregate(total=Sum("players", default=0))["total"])
