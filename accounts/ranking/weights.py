"""How much a rated match counts. It fades, for all alike, when the same players meet very often."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from django.db.models import BigIntegerField, Count, F, Q, QuerySet
from django.db.models.functions import Abs, Coalesce, Greatest, Least
from django.utils import timezone

from accounts.models import SiteRules, User, Victory

FULL_WEIGHT = 100
"""Weights are in per cent."""
WINDOW = timedelta(days=6)
"""Under a week, so that a weekly club starts each evening afresh."""
REVIEW_PERIOD = timedelta(days=30)
"""How far back the admin is shown who met whom."""
ONE_SIDED_LEAD = 20
"""A pair is one-sided when one leads by this many wins, and by half of their matches."""


@dataclass(frozen=True, slots=True)
class Pair:
    """Two people, or the owners of bots, with their rated matches against each other."""

    first: User
    second: User
    among_bots: bool
    first_wins: int
    second_wins: int
    draws: int
    is_one_sided: bool

    @property
    def players(self) -> tuple[User, User]:
        return self.first, self.second

    @property
    def matches(self) -> int:
        return self.first_wins + self.second_wins + self.draws


def get_match_weight(users: Collection[int], owners: Collection[int]) -> int:
    """Return the weight of the next match among these people, or among these owners' bots."""
    players = User.objects.filter(owner__in=owners) if owners else users
    pairs = _pairs(Victory.objects.filter(winner__in=players, loser__in=players), WINDOW)
    played = max((pair["matches"] for pair in pairs), default=0)
    faded = FULL_WEIGHT * SiteRules.current().full_weight_matches // (played + 1)
    return max(1, min(FULL_WEIGHT, faded))


def weighted(points: int, weight: int) -> int:
    """Scale points, rounding towards zero as SQL does, so that a gain and a loss stay alike."""
    return abs(points) * weight // FULL_WEIGHT * (1 if points > 0 else -1)


def frequent_pairs(min_matches: int, limit: int) -> list[Pair]:
    """Return the one-sided pairs, and then those who met most often."""
    pairs = _scored_pairs().filter(matches__gte=min_matches)
    rows = list(pairs.order_by("-is_one_sided", "-matches", "first", "second")[:limit])
    users = User.objects.in_bulk({row[side] for row in rows for side in ("first", "second")})
    return [
        Pair(
            users[row["first"]],
            users[row["second"]],
            row["among_bots"],
            first_wins=row["matches"] - row["seconds"],
            second_wins=row["matches"] - row["firsts"],
            draws=row["firsts"] + row["seconds"] - row["matches"],
            is_one_sided=row["is_one_sided"],
        )
        for row in rows
    ]


def count_one_sided_pairs() -> int:
    return _scored_pairs().filter(is_one_sided=True).count()


def _scored_pairs() -> QuerySet[Any, Any]:
    firsts = Count("match", distinct=True, filter=Q(winning__lt=F("losing")))
    seconds = Count("match", distinct=True, filter=Q(winning__gt=F("losing")))
    pairs = _pairs(Victory.objects.all(), REVIEW_PERIOD).annotate(firsts=firsts, seconds=seconds)
    pairs = pairs.alias(lead=Abs(F("firsts") - F("seconds")))
    is_one_sided = Q(lead__gte=ONE_SIDED_LEAD) & Q(matches__lte=F("lead") * 2)
    scored: QuerySet[Any, Any] = pairs.annotate(is_one_sided=is_one_sided)
    return scored


def _pairs(victories: QuerySet[Victory], period: timedelta) -> QuerySet[Any, Any]:
    # One owner's bots are one player, or each new bot would start the count again.
    return (
        victories.filter(at__gt=timezone.now() - period)
        .alias(
            winning=Coalesce("winner__owner", "winner", output_field=BigIntegerField()),
            losing=Coalesce("loser__owner", "loser", output_field=BigIntegerField()),
        )
        .values(
            first=Least("winning", "losing"),
            second=Greatest("winning", "losing"),
            among_bots=Q(winner__owner__isnull=False),
        )
        .annotate(matches=Count("match", distinct=True))
    )
