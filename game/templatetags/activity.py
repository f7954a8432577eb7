"""The figures on the admin's front page."""

from datetime import date, datetime, time, timedelta

from django import template
from django.utils import timezone

from accounts.site_time import site_date
from game import models, selectors

DAYS_SHOWN = 7

register = template.Library()


@register.simple_tag
def activity() -> dict[str, object]:
    tables = models.Table.objects.filter(models.IS_OPEN)
    days = (site_date() - timedelta(days=ago) for ago in range(DAYS_SHOWN))
    matches_by_day = {day: _count_matches_on(day) for day in days}
    return {
        "players": selectors.count_users_at_tables(),
        "tables": tables.count(),
        "playing": tables.filter(phase="playing").count(),
        "days": matches_by_day.items(),
        "busiest": max(1, *matches_by_day.values()),
    }


def _count_matches_on(day: date) -> int:
    start = timezone.make_aware(datetime.combine(day, time.min), timezone.get_default_timezone())
    end = start + timedelta(days=1)
    return models.Match.objects.filter(ended_at__gte=start, ended_at__lt=end).count()
