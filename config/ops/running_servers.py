"""Finding out whether a server of any version, on any machine, is using the database."""

import time

from django.db import connection

from game.storage.leases import LEASE_SECONDS

# Read with plain SQL, since the schema may be that of any earlier version.
LEASE_TABLE = "game_worker"


def is_server_running() -> bool:
    """Return whether a worker renews its lease. After a crash, this takes LEASE_SECONDS."""
    if LEASE_TABLE not in connection.introspection.table_names():
        return False
    initial, deadline = _get_leases(), time.monotonic() + LEASE_SECONDS
    while (leases := _get_leases()) and time.monotonic() < deadline:
        if leases - initial:
            return True
        time.sleep(0.1)
    return False


def _get_leases() -> set[tuple[str, float]]:
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT id, seen_at FROM {LEASE_TABLE}")
        return set(cursor.fetchall())
