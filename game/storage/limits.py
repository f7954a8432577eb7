"""Builds `TableLimits` from Django's settings and the admins' site rules."""

from dataclasses import replace

from django.conf import settings

from accounts.models import SiteRules
from game.models import Pulse
from game.tables.limits import TableLimits


def load_table_limits(rules: SiteRules | None = None) -> TableLimits:
    rules = rules or SiteRules.current()
    limits = replace(get_default_table_limits(), leaving_penalty=rules.leaving_penalty)
    outage_at = Pulse.objects.values_list("outage_at", flat=True).first()
    return limits if outage_at is None else replace(limits, outage_at=outage_at)


def get_default_table_limits() -> TableLimits:
    """Return the limits as the settings give them, without reading the database."""
    return TableLimits(
        max_watchers=settings.TEAHOUSE_WATCHERS_PER_TABLE,
        chat_characters=settings.TEAHOUSE_CHAT_CHARACTERS,
        chat_lines=settings.TEAHOUSE_CHAT_LINES,
        chat_seconds=settings.TEAHOUSE_CHAT_SECONDS,
        leaving_penalty=settings.TEAHOUSE_LEAVING_PENALTY,
        computer_seconds=settings.TEAHOUSE_COMPUTER_SECONDS,
        away_seconds=settings.TEAHOUSE_AWAY_SECONDS,
        empty_seconds=settings.TEAHOUSE_EMPTY_SECONDS,
        abandoned_seconds=settings.TEAHOUSE_ABANDONED_SECONDS,
    )
