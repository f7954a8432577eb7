"""Read a leaderboard, at a cost that does not grow with the number of its players."""

from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import Literal, TypeAlias

from django.db.models import F, QuerySet, Sum, Window
from django.utils.translation import gettext as _

from accounts.models import Season, Standing, Tally, User
from accounts.names import make_name_key
from accounts.site_time import site_date

Measure: TypeAlias = Literal["points", "rating"]
"""Pages call the measure "points" *winnings*, to tell it from a balance."""
ALL_GAMES, ALL_TIME = "", "all"
DAY_PREFIX = "day-"


def get_day_period(day: date) -> str:
    return f"{DAY_PREFIX}{day}"


def get_week_period(day: date) -> str:
    return f"{day:%G-W%V}"


def get_season_period(season: Season) -> str:
    return f"season-{season.pk}"


@dataclass(frozen=True, slots=True)
class LeaderboardRow:
    place: int
    standing: Standing

    @property
    def user(self) -> User:
        return self.standing.user

    @property
    def score(self) -> str:
        """The value as pages show it: signed winnings, or a rating with "?" if provisional."""
        value = self.standing.value
        if self.standing.board.startswith("rating:"):
            return f"{value}?" if self.standing.provisional else str(value)
        return f"{value:+}".replace("-", "−") if value else "0"

    @property
    def note(self) -> str:
        counts = {"wins": self.standing.wins, "matches": self.standing.matches}
        return _("won %(wins)s of %(matches)s") % counts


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
        return self._build_row(standing)

    def search(self, text: str, limit: int) -> list[LeaderboardRow]:
        """Return the rows whose names contain the text: the exact name first, then by place."""
        key = make_name_key(text)
        named = self._standings.filter(user__in=User.objects.filter(name_key__contains=key))
        named = named.select_related("user__balance").order_by("-value", "user_id")
        exact = self._standings.filter(user__name_key=key).select_related("user__balance")
        found = list(dict.fromkeys([*exact, *named[:limit]]))
        return [self._build_row(standing) for standing in found[:limit]]

    def _build_row(self, standing: Standing) -> LeaderboardRow:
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


@dataclass(frozen=True)
class GroupLeaderboard(Leaderboard):
    """A leaderboard narrowed to some hundreds of players, such as one's friends."""

    user_ids: frozenset[int] = frozenset()

    def __getitem__(self, page: slice) -> list[LeaderboardRow]:
        rows = self._standings.select_related("user__balance").order_by("-value", "user_id")
        return [self._build_row(standing) for standing in rows[page]]

    def _build_row(self, standing: Standing) -> LeaderboardRow:
        return LeaderboardRow(1 + sum(value > standing.value for value in self._values), standing)

    @cached_property
    def _size(self) -> int:
        return len(self._values)

    @cached_property
    def _values(self) -> list[int]:
        return list(self._standings.values_list("value", flat=True))

    @property
    def _standings(self) -> QuerySet[Standing]:
        return super()._standings.filter(user__in=self.user_ids)


@dataclass(frozen=True, slots=True)
class Leaders:
    period: str
    """The leaderboard page's `period` for these rows."""
    label: str
    rows: list[LeaderboardRow]


def get_leaders(count: int = 3) -> Leaders | None:
    """Return who has won most today or, if nobody has played, this week, or else of all time."""
    today = site_date()
    for name, label, period in (
        ("today", _("Today"), get_day_period(today)),
        ("week", _("This week"), get_week_period(today)),
        (ALL_TIME, _("All time"), ALL_TIME),
    ):
        if rows := Leaderboard("points", ALL_GAMES, period)[0:count]:
            return Leaders(name, label, rows)
    return None


def _count_players(tallies: QuerySet[Tally]) -> int:
    return int(tallies.aggregate(total=Sum("players", default=0))["total"])
