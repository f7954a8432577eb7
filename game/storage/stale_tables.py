"""Finds the sweeper's work: missed deadlines, dead workers' sockets and banned players' seats."""

from typing import NamedTuple

from accounts.sql import fetch_column, fetch_rows
from game.models import Connection
from game.storage.leases import LEASE_SECONDS

OVERDUE_SECONDS = 3.0
_BATCH_SIZE = 500
_SELECT_OVERDUE = "SELECT id FROM game_table WHERE due_at < %s ORDER BY due_at LIMIT %s"
# This steps through the index from one worker to the next, so it does not read every connection.
_SELECT_DEAD_WORKERS = """
    WITH RECURSIVE used (id) AS (
        SELECT min(worker) FROM game_connection UNION ALL
        SELECT (SELECT min(worker) FROM game_connection WHERE worker > used.id)
        FROM used WHERE id IS NOT NULL
    ) SELECT id FROM used
    WHERE id IS NOT NULL AND id NOT IN (SELECT id FROM game_worker WHERE seen_at >= %s)
"""
_SELECT_BANNED_PLAYERS = (
    "SELECT table_id, user_id FROM game_table_players"
    " JOIN accounts_user ON accounts_user.id = user_id WHERE NOT is_active LIMIT %s"
)


class StaleWork(NamedTuple):
    overdue_tables: list[int]
    dead_connections: list[tuple[int, str]]
    """Pairs of table id and connection id."""
    banned_players: list[tuple[int, int]]
    """Pairs of table id and user id."""


def find_stale_work(now: float) -> StaleWork:
    dead_connections = []
    if dead_workers := fetch_column(_SELECT_DEAD_WORKERS, now - LEASE_SECONDS):
        rows = Connection.objects.filter(worker__in=dead_workers).values_list("table", "pk")
        dead_connections = list(rows[:_BATCH_SIZE])
    return StaleWork(
        fetch_column(_SELECT_OVERDUE, now - OVERDUE_SECONDS, _BATCH_SIZE),
        dead_connections,
        fetch_rows(_SELECT_BANNED_PLAYERS, _BATCH_SIZE),
    )
