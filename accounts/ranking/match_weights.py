"""How much a rated match counts. The weight falls when the same players meet very often."""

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
WEIGHT_WINDOW = timedelta(days=6)
"""How long a match lowers later weights. Under a week, so that a weekly club starts afresh."""
REVIEW_PERIOD = timedelta(days=30)
"""How far back the admin's list of frequent opponents looks."""
ONE_SIDED_LEAD = 20
"""A pair is one-sided when one leads by this many wins, and by half of their matches."""


@dataclass(frozen=True, slots=True)
class OpponentPair:
    """Two people, or the owners of bots, with their rated matches against each other."""

    players: tuple[User, User]
    among_bots: bool
    first_wins: int
    second_wins: int
    draws: int
    is_one_sided: bool

    @property
    def matches(self) -> int:
        return self.first_wins + self.second_wins + self.draws


def get_match_weight(users: Collection[int], owners: Collection[int]) -> int:
    """Return the weight of the next match among these people, or among these owners' bots."""
    players = User.objects.filter(owner__in=owners) if owners else users
    victories = Victory.objects.filter(winner__in=players, loser__in=players)
    played = max((pair["matches"] for pair in _query_pairs(victories, WEIGHT_WINDOW)), default=0)
    weight = FULL_WEIGHT * SiteRules.current().full_weight_matches // (played + 1)
    return max(1, min(FULL_WEIGHT, weight))


def apply_weight(points: int, weight: int) -> int:
    """Scale points, rounding towards zero as SQL does, so that a gain and a loss stay alike."""
    return abs(points) * weight // FULL_WEIGHT * (1 if points > 0 else -1)


def find_frequent_pairs(min_matches: int, limit: int) -> list[OpponentPair]:
    """Return the one-sided pairs, and then those who met most often."""
    pairs = _query_pairs_with_wins().filter(matches__gte=min_matches)
    rows = list(pairs.order_by("-is_one_sided", "-matches", "first", "second")[:limit])
    users = User.objects.in_bulk({row[side] for row in rows for side in ("first", "second")})
    return [
        OpponentPair(
            (users[row["first"]], users[row["second"]]),
            row["among_bots"],
            first_wins=row["matches"] - row["second_unbeaten"],
            second_wins=row["matches"] - row["first_unbeaten"],
            draws=row["first_unbeaten"] + row["second_unbeaten"] - row["matches"],
            is_one_sided=row["is_one_sided"],
        )
        for row in rows
    ]


def count_one_sided_pairs() -> int:
    return _query_pairs_with_wins().filter(is_one_sided=True).count()


def _query_pairs_with_wins() -> QuerySet[Any, Any]:
    # A draw is stored as a victory for each, so these count wins and draws.
    pairs = _query_pairs(Victory.objects.all(), REVIEW_PERIOD).annotate(
        first_unbeaten=Count("match", distinct=True, filter=Q(winning__lt=F("losing"))),
        second_unbeaten=Count("match", distinct=True, filter=Q(winning__gt=F("losing"))),
    )
    pairs = pairs.alias(lead=Abs(F("first_unbeaten") - F("second_unbeaten")))
    is_one_sided = Q(lead__gte=ONE_SIDED_LEAD) & Q(matches__lte=F("lead") * 2)
    annotated: QuerySet[Any, Any] = pairs.annotate(is_one_sided=is_one_sided)
    return annotated


def _query_pairs(victories: QuerySet[Victory], period: timedelta) -> QuerySet[Any, Any]:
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
