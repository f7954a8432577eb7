"""Finding out whether a server of any version, on any machine, is using the database."""

import time

from django.db import connection

from game.storage.leases import LEASE_SECONDS

# Plain SQL, as the tables may be those of any earlier version.
LEASE_TABLE = "game_worker"


def is_server_running() -> bool:
    """Watch whether a lease is renewed. One that a crash left behind costs a short wait."""
    if LEASE_TABLE not in connection.introspection.table_names():
        return False
    first, give_up_at = _leases(), time.monotonic() + LEASE_SECONDS
    while (leases := _leases()) and time.monotonic() < give_up_at:
        if leases - first:
            return True
        time.sleep(0.1)
    return False


def _leases() -> set[tuple[str, float]]:
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT id, seen_at FROM {LEASE_TABLE}")
        return set(cursor.fetchall())
