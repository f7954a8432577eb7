from django.db import models


class SiteTimeZone(models.Model):
    """The time zone in which the site's days and weeks begin. There is only one row."""

    id = models.PositiveSmallIntegerField(primary_key=True, default=1)
    name = models.TextField()

    def __str__(self) -> str:
        return self.name
