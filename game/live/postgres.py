"""Keeping a frozen worker from holding PostgreSQL's locks.

Only workers' sessions get timeouts and can be terminated. A backup, a restore, a migration or any
other command may take as long as it needs.
"""

import logging
from typing import Any
from weakref import WeakSet

from django.db import connection
from django.db.backends.signals import connection_created

logger = logging.getLogger(__name__)

LOCK_TIMEOUT = 2
BLOCKING_TIMEOUT = 2
"""A session is terminated if it blocks another and its worker has been silent for this long."""
IDLE_TIMEOUT = 60
"""PostgreSQL's own limit on an idle transaction, for when there is no other worker."""
APPLICATION_NAME = "teahouse-server"

_configured_sessions: WeakSet[Any] = WeakSet()


def enable_session_timeouts() -> None:
    """Set timeouts on each session that this process opens from now on."""
    connection_created.connect(_configure_session)


def _configure_session(connection: Any, **_signal: Any) -> None:
    # SET, since PgBouncer refuses start-up options. The signal fires on every loan from the pool.
    if (session := connection.connection) not in _configured_sessions:
        with connection.wrap_database_errors:
            session.execute(
                f"SET application_name = '{APPLICATION_NAME}';"
                f" SET lock_timeout = '{LOCK_TIMEOUT}s';"
                f" SET idle_in_transaction_session_timeout = '{IDLE_TIMEOUT}s'"
            )
        _configured_sessions.add(session)


def terminate_frozen_sessions() -> None:
    """Terminate the sessions of silent workers that block other sessions.

    PostgreSQL's own timeouts miss a worker that froze in mid-pipeline, or with an answer unread.
    """
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT pid, pg_terminate_backend(pid) FROM pg_stat_activity"
            " WHERE datname = current_database() AND usename = current_user"
            " AND application_name = %s AND wait_event_type = 'Client'"
            " AND state_change < now() - make_interval(secs => %s) AND pid IN ("
            "  SELECT unnest(pg_blocking_pids(pid)) FROM pg_stat_activity"
            "  WHERE wait_event_type = 'Lock')",
            [APPLICATION_NAME, BLOCKING_TIMEOUT],
        )
        for pid, _ in cursor.fetchall():
            logger.warning("Ended PostgreSQL's session %d, whose server froze with a lock", pid)
