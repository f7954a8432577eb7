"""Workers, their open sockets and the site's clock."""

from django.db import models

from accounts.models import User
from game.models.tables import Table


class Connection(models.Model):
    """An open socket. It is dead once its worker's lease has expired."""

    id = models.CharField(max_length=32, primary_key=True)
    table = models.ForeignKey(Table, models.CASCADE, related_name="connections")
    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    worker = models.CharField(max_length=32, db_index=True)

    def __str__(self) -> str:
        return self.id


class Worker(models.Model):
    """A server process's lease, which it renews with every heartbeat."""

    id = models.CharField(max_length=32, primary_key=True)
    seen_at = models.FloatField(help_text="On the site's clock.")

    def __str__(self) -> str:
        return self.id


class Pulse(models.Model):
    """The site's clock, in a single row: the time of the last heartbeat, and the seconds lost."""

    beat_at = models.FloatField()
    lost = models.FloatField(default=0)
    outage_at = models.FloatField(null=True, help_text="When the site's clock last stopped.")

    def __str__(self) -> str:
        return f"{self.beat_at - self.lost:.3f}"
