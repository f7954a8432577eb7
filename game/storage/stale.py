"""What no process has seen to, perhaps because it died."""

from dataclasses import dataclass

from game import models
from game.storage.leases import get_live_workers

OVERDUE_SECONDS = 3.0
_MOST_AT_ONCE = 500


@dataclass(frozen=True, slots=True)
class StaleWork:
    overdue_tables: list[int]
    dead_connections: list[tuple[int, str]]
    """Table and visit."""
    banned_players: list[tuple[int, int]]
    """Table and user."""


def find_stale_work(now: float) -> StaleWork:
    overdue_tables = models.Table.objects.filter(due_at__lt=now - OVERDUE_SECONDS).order_by(
        "due_at"
    )
    dead = models.Connection.objects.exclude(worker__in=get_live_workers(now).values("pk"))
    banned = models.Table.objects.filter(players__is_active=False)
    return StaleWork(
        list(overdue_tables.values_list("pk", flat=True)[:_MOST_AT_ONCE]),
        list(dead.values_list("table", "pk")[:_MOST_AT_ONCE]),
        list(banned.values_list("pk", "players")[:_MOST_AT_ONCE]),
    )
