"""What an admin should act on, for the admin's front page."""

import shutil
from collections.abc import Iterator
from dataclasses import dataclass

from django import template
from django.conf import settings
from django.core.cache import cache
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from accounts.models import SiteRules, User
from accounts.ranking.match_weights import count_one_sided_pairs
from game.models import ChatReport

PAIRS_CACHE_SECONDS = 600
"""Counting one-sided pairs reads a month of matches."""
MIN_FREE_BYTES = 500 * 2**20

register = template.Library()


@dataclass(frozen=True, slots=True)
class Concern:
    title: str
    advice: str
    url: str = ""


@register.simple_tag
def concerns(admin: User) -> list[Concern]:
    return list(_find_concerns(admin))


def _find_concerns(admin: User) -> Iterator[Concern]:
    """Yield the concerns whose pages this admin may open, the most urgent first."""
    free_bytes = shutil.disk_usage(settings.TEAHOUSE_DATA).free
    if admin.is_superuser and free_bytes < MIN_FREE_BYTES:
        yield Concern(
            _("The disk has only %(size)d MiB free") % {"size": free_bytes // 2**20},
            _("Make room on it. When it is full, no move can be stored."),
        )
    reports = ChatReport.objects.filter(handled=False).count()
    if reports and _may_view(admin, "game", "chatreport"):
        title = ngettext("%(count)d chat report waits", "%(count)d chat reports wait", reports)
        yield Concern(
            title % {"count": reports},
            _("Read what was said, and mute, ban or let it go."),
            reverse("admin:game_chatreport_changelist"),
        )
    pairs = cache.get_or_set("one-sided-pairs", count_one_sided_pairs, PAIRS_CACHE_SECONDS)
    if pairs and _may_view(admin, "accounts", "frequentopponents"):
        title = ngettext("%(count)d one-sided pair", "%(count)d one-sided pairs", pairs)
        yield Concern(
            title % {"count": pairs},
            _("One player keeps losing to another, perhaps on purpose."),
            reverse("admin:accounts_frequentopponents_changelist"),
        )
    rules = SiteRules.current()
    is_closed = not (rules.registration_open or rules.guests_allowed)
    if is_closed and _may_view(admin, "accounts", "siterules"):
        yield Concern(
            _("Nobody new can come in"),
            _("Registration and guests are both off, so not even an invitation works."),
            reverse("admin:accounts_siterules_change", args=[1]),
        )


def _may_view(admin: User, app: str, model: str) -> bool:
    return any(admin.has_perm(f"{app}.{verb}_{model}") for verb in ("view", "change"))
