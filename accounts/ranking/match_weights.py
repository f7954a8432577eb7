"""How much a rated match counts. The weight falls when the same players meet very often."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from django.db.models import BigIntegerField, Count, F, Q, QuerySet
from django.db.models.functions import Abs, Coalesce, Greatest, Least
from django.utils import timezone

from accounts import sql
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
class Company:
    """The people at a table, or the owners of the bots there."""

    players: set[int]
    among_bots: bool = False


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


def get_match_weights(companies: Sequence[Company]) -> list[int]:
    """Return the weight of each company's next match."""
    since = timezone.now() - WEIGHT_WINDOW
    rules, *counts = sql.run_together(
        sql.Statement("SELECT full_weight_matches FROM accounts_siterules"),
        *(_select_victories_by_pair(company, since) for company in companies),
    )
    full_matches = rules[0][0] if rules else SiteRules().full_weight_matches
    played = (max((count for (count,) in rows), default=0) for rows in counts)
    return [max(1, min(FULL_WEIGHT, FULL_WEIGHT * full_matches // (n + 1))) for n in played]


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


def _select_victories_by_pair(company: Company, since: datetime) -> sql.Statement:
    """Build the SELECT of how many matches each pair of the company has played since then."""
    players, winner, loser = "%s", "winner_id", "loser_id"
    if company.among_bots:
        players = "(SELECT id FROM accounts_user WHERE owner_id IN %s)"
        owner = "(SELECT owner_id FROM accounts_user WHERE id = {})"
        winner, loser = owner.format(winner), owner.format(loser)
    # The sum and the distance of two ids name the pair, whichever of them won.
    return sql.Statement(
        'SELECT count(DISTINCT "match") FROM accounts_victory'
        f" WHERE winner_id IN {players} AND loser_id IN {players} AND at > %s"
        f" GROUP BY {winner} + {loser}, abs({winner} - {loser})",
        [company.players, company.players, since],
    )


def _query_pairs_with_wins() -> QuerySet[Any, Any]:
    # A draw is stored as a victory for each, so these count wins and draws.
    pairs = _query_pairs().annotate(
        first_unbeaten=Count("match", distinct=True, filter=Q(winning__lt=F("losing"))),
        second_unbeaten=Count("match", distinct=True, filter=Q(winning__gt=F("losing"))),
    )
    pairs = pairs.alias(lead=Abs(F("first_unbeaten") - F("second_unbeaten")))
    is_one_sided = Q(lead__gte=ONE_SIDED_LEAD) & Q(matches__lte=F("lead") * 2)
    annotated: QuerySet[Any, Any] = pairs.annotate(is_one_sided=is_one_sided)
    return annotated


def _query_pairs() -> QuerySet[Any, Any]:
    # One owner's bots are one player, or each new bot would start the count again.
    return (
        Victory.objects.filter(at__gt=timezone.now() - REVIEW_PERIOD)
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
