"""Preparing the database for use: its version, its migrations and the site's time zone."""

import os
import time

import django
from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.utils import timezone

from config.apps import check_sqlite_version
from config.environment import SetupError, validate_time_zone
from config.ops.backups.schema import has_pending_migrations
from config.server.banner import print_notice
from config.server.migration_lock import migration_lock


def prepare_database(serving: bool = False) -> None:
    """Set Django up, migrate if that is needed, and switch to the site's time zone."""
    for error in check_sqlite_version():
        raise SetupError(f"{error.msg} {error.hint}")
    with migration_lock():
        django.setup()
        # Even with nothing to do, `migrate` would take a third of the start-up time.
        needs_migrating = has_pending_migrations()
    if needs_migrating:
        call_command("migrate", interactive=False, verbosity=0)
    with migration_lock():
        _sync_site_time_zone(serving)
    connection.close()


def _sync_site_time_zone(serving: bool) -> None:
    """Store this process's zone for a new site, and otherwise switch to the stored one.

    TEAHOUSE_TIME_ZONE overrides the stored zone in any process, and a server also stores it.
    """
    from config.models import SiteTimeZone

    stored, is_new = SiteTimeZone.objects.get_or_create(defaults={"name": settings.TIME_ZONE})
    if not os.environ.get("TEAHOUSE_TIME_ZONE"):
        _set_time_zone(validate_time_zone(stored.name, f"The site's time zone, {stored.name},"))
    if serving and (is_new or stored.name != settings.TIME_ZONE):
        SiteTimeZone.objects.update(name=settings.TIME_ZONE)
        print_notice(f"From now on, the site's days begin at midnight in {settings.TIME_ZONE}.")


def _set_time_zone(name: str) -> None:
    """Replace the TIME_ZONE setting, which was loaded before the database could be read."""
    settings.TIME_ZONE = name
    timezone.get_default_timezone.cache_clear()  # type: ignore[attr-defined]
    os.environ["TEAHOUSE_TIME_ZONE"] = name  # For the workers.
    if hasattr(time, "tzset"):
        os.environ["TZ"] = name
        time.tzset()
