"""The site's calendar day, which is the same for all readers whatever their time zone."""

from datetime import date, datetime

from django.utils import timezone


def site_date(moment: datetime | None = None) -> date:
    """Return the date in the site's time zone, now or at the given moment."""
    return timezone.localdate(moment, timezone.get_default_timezone())
