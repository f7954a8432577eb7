"""Naming a leaderboard, and reading it at a cost that does not grow with the players on it."""

from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import Literal, TypeAlias

from django.db.models import F, QuerySet, Sum, Window

from accounts.models import Season, Standing, Tally, User

Measure: TypeAlias = Literal["points", "rating"]
ALL_GAMES, ALL_TIME = "", "all"


def get_week_key(day: date) -> str:
    return f"{day:%G-W%V}"


def get_season_key(season: Season) -> str:
    return f"season-{season.pk}"


@dataclass(frozen=True, slots=True)
class Line:
    place: int
    standing: Standing


@dataclass(frozen=True)
class Leaderboard:
    """Equal values share a place. It can be sliced, as Django's Paginator asks."""

    measure: Measure
    game: str
    period: str
    of_bots: bool = False

    @property
    def key(self) -> str:
        league = "bots:" if self.of_bots else ""
        return f"{self.measure}:{league}{self.game}:{self.period}"

    def __len__(self) -> int:
        return self._size

    def __getitem__(self, wanted: slice) -> list[Line]:
        down_to_here = Window(Sum("players"), order_by=F("value").desc())
        tallies = self._tallies.annotate(reach=down_to_here).order_by("-value")
        first = tallies.filter(reach__gt=wanted.start).first()
        if first is None:
            return []
        above = first.reach - first.players
        rest = self._standings.filter(value__lte=first.value).order_by("-value", "user_id")
        rows = rest.prefetch_related("user__balance")[wanted.start - above : wanted.stop - above]
        lines, place, value = [], above + 1, first.value
        for position, standing in enumerate(rows, wanted.start + 1):
            if standing.value != value:
                place, value = position, standing.value
            lines.append(Line(place, standing))
        return lines

    def get_row(self, user: User) -> Line | None:
        standing = self._standings.filter(user=user).first()
        if standing is None:
            return None
        standing.user = user
        return Line(_players(self._tallies.filter(value__gt=standing.value)) + 1, standing)

    @cached_property
    def _size(self) -> int:
        return _players(self._tallies)

    @property
    def _tallies(self) -> QuerySet[Tally]:
        return Tally.objects.filter(board=self.key)

    @property
    def _standings(self) -> QuerySet[Standing]:
        return Standing.objects.filter(board=self.key, listed=True)


def _players(tallies: QuerySet[Tally]) -> int:
    total: int = tallies.aggregate(total=Sum("players", default=0))["total"]
    return total
