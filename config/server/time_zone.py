"""The site's time zone, which is kept in the database so that every machine agrees."""

import os
import time

from django.conf import settings
from django.utils import timezone

from config.environment import checked_time_zone
from config.server.banner import say


def use_site_time_zone(serving: bool) -> None:
    """Give a new site this process's zone, and otherwise give this process the site's.

    TEAHOUSE_TIME_ZONE wins, but only a server stores it over the site's zone.
    """
    from config.models import SiteTimeZone

    site, is_new = SiteTimeZone.objects.get_or_create(defaults={"name": settings.TIME_ZONE})
    if not os.environ.get("TEAHOUSE_TIME_ZONE"):
        _set_default(checked_time_zone(site.name, f"The site's time zone, {site.name},"))
    if serving and (is_new or site.name != settings.TIME_ZONE):
        SiteTimeZone.objects.update(name=settings.TIME_ZONE)
        say(f"From now on, the site's days begin at midnight in {settings.TIME_ZONE}.")


def _set_default(name: str) -> None:
    """Replace the setting, which had to be loaded before the database could be read."""
    settings.TIME_ZONE = name
    timezone.get_default_timezone.cache_clear()  # type: ignore[attr-defined]
    os.environ["TEAHOUSE_TIME_ZONE"] = name  # For the workers.
    if hasattr(time, "tzset"):
        os.environ["TZ"] = name
        time.tzset()
