"""The figures on the admin's front page."""

from dataclasses import dataclass
from datetime import date, datetime, time, timedelta

from django import template
from django.core.cache import cache
from django.utils import timezone

from accounts.ranking.weights import count_one_sided_pairs
from accounts.site_time import site_date
from game import models, selectors

DAYS_SHOWN = 7
PAIRS_CACHE_SECONDS = 600
"""Counting one-sided pairs reads a month of matches."""

register = template.Library()


@dataclass(frozen=True, slots=True)
class Activity:
    players: int
    tables: int
    playing: int
    reports: int
    one_sided_pairs: int
    days: list[tuple[date, int]]

    @property
    def busiest(self) -> int:
        return max(1, *(matches for _day, matches in self.days))


@register.simple_tag
def activity() -> Activity:
    tables = models.Table.objects.filter(models.IS_OPEN)
    days = (site_date() - timedelta(days=ago) for ago in range(DAYS_SHOWN))
    pairs = cache.get_or_set("one-sided-pairs", count_one_sided_pairs, PAIRS_CACHE_SECONDS)
    return Activity(
        players=selectors.count_users_at_tables(),
        tables=tables.count(),
        playing=tables.filter(phase="playing").count(),
        reports=models.ChatReport.objects.filter(handled=False).count(),
        one_sided_pairs=pairs or 0,
        days=[(day, _count_matches_on(day)) for day in days],
    )


def _count_matches_on(day: date) -> int:
    start = timezone.make_aware(datetime.combine(day, time.min), timezone.get_default_timezone())
    end = start + timedelta(days=1)
    return models.Match.objects.filter(ended_at__gte=start, ended_at__lt=end).count()
