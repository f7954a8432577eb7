"""Finds the sweeper's work: missed deadlines, dead workers' sockets and banned players' seats."""

from typing import NamedTuple

from game import models
from game.storage.leases import get_live_workers

OVERDUE_SECONDS = 3.0
_BATCH_SIZE = 500


class StaleWork(NamedTuple):
    overdue_tables: list[int]
    dead_connections: list[tuple[int, str]]
    """Pairs of table id and connection id."""
    banned_players: list[tuple[int, int]]
    """Pairs of table id and user id."""


def find_stale_work(now: float) -> StaleWork:
    overdue = models.Table.objects.filter(due_at__lt=now - OVERDUE_SECONDS).order_by("due_at")
    dead = models.Connection.objects.exclude(worker__in=get_live_workers(now).values("pk"))
    banned = models.Table.objects.filter(players__is_active=False)
    return StaleWork(
        list(overdue.values_list("pk", flat=True)[:_BATCH_SIZE]),
        list(dead.values_list("table", "pk")[:_BATCH_SIZE]),
        list(banned.values_list("pk", "players")[:_BATCH_SIZE]),
    )
