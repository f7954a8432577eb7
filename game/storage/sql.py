"""The raw SQL that every move runs, one statement for a whole batch of tables.

On SQLite, each further statement would also pass the GIL back and forth with the event loop.
"""

from collections.abc import Mapping, Sequence
from itertools import starmap
from typing import Any, NamedTuple, Protocol, TypeAlias

import msgspec
from django.db import DEFAULT_DB_ALIAS, connections
from django.db.backends.base.base import BaseDatabaseWrapper

from accounts.sql import (
    Statement,
    build_lock,
    fetch_rows,
    is_postgres,
    run_together,
    split_into_batches,
)
from game.models import Table

EventRow: TypeAlias = tuple[int, int, float, str]
"""A table's id, and an event's `seq`, time and JSON."""

_LOCK = "SELECT id, seq FROM game_table WHERE id IN ({})"
_UPDATE = (
    "UPDATE game_table SET seq = column2, phase = column3, due_at = column4,"
    " creator_id = coalesce(column5, creator_id), terms = coalesce(column6, terms),"
    " seats = coalesce(column7, seats) FROM (VALUES {}) AS changed WHERE id = column1"
)
_INSERT = "INSERT INTO game_event (table_id, seq, at, data) VALUES {}"


class TableRow(NamedTuple):
    """New values for a table's row. None in any of the last three keeps the stored value."""

    id: int
    seq: int
    phase: str
    due_at: float | None
    creator_id: int | None
    terms: str | None
    seats: str | None


class LogWriter(Protocol):
    def lock_tables(self, table_ids: Sequence[int], timeout: float | None) -> dict[int, int]:
        """Lock the tables' rows until the transaction ends, and return each table's last `seq`.

        On PostgreSQL, `timeout` bounds this and every later wait for a lock in the transaction.
        """

    def write(self, tables: Sequence[TableRow], events: Sequence[EventRow]) -> None:
        """Update the tables' rows, and insert the events."""


class _SQLiteWriter:
    """Uses the driver itself, as Django's cursor takes longer than these statements."""

    def __init__(self, database: BaseDatabaseWrapper) -> None:
        self._database = database

    def lock_tables(self, table_ids: Sequence[int], timeout: float | None) -> dict[int, int]:
        # The transaction holds the whole database already.
        return dict(self._execute(_LOCK, "?", list(zip(table_ids))))

    def write(self, tables: Sequence[TableRow], events: Sequence[EventRow]) -> None:
        self._execute(_UPDATE, "(?, ?, ?, ?, ?, ?, ?)", tables)
        self._execute(_INSERT, "(?, ?, ?, ?)", events)

    def _execute(self, statement: str, row_sql: str, rows: Sequence[Sequence[Any]]) -> list[Any]:
        found = []
        with self._database.wrap_database_errors:
            for text, params in split_into_batches(statement, row_sql, rows):
                found += self._database.connection.execute(text, params)
        return found


class _PostgresWriter:
    """Sends each step in one message, as a round trip costs more than these statements."""

    def lock_tables(self, table_ids: Sequence[int], timeout: float | None) -> dict[int, int]:
        settings = [Statement(f"SET LOCAL lock_timeout = '{timeout}s'")] if timeout else []
        return dict(run_together(*settings, build_lock(Table, table_ids, "id, seq"))[-1])

    def write(self, tables: Sequence[TableRow], events: Sequence[EventRow]) -> None:
        table_row = "(%s::bigint, %s::integer, %s, %s::float8, %s::bigint, %s::jsonb, %s::jsonb)"
        statements = [
            *split_into_batches(_UPDATE, table_row, tables),
            *split_into_batches(_INSERT, "(%s, %s, %s, %s)", events),
        ]
        run_together(*starmap(Statement, statements))


def get_log_writer() -> LogWriter:
    """Return the writer for this thread's database. Use it in a transaction."""
    database = connections[DEFAULT_DB_ALIAS]
    return _PostgresWriter() if database.vendor == "postgresql" else _SQLiteWriter(database)


def lock_tables(table_ids: Sequence[int]) -> dict[int, int]:
    """Lock the tables' rows, and return each table's last `seq`."""
    return get_log_writer().lock_tables(table_ids, timeout=None) if table_ids else {}


def select_events_after(table_id: int, seq: int, limit: int) -> list[tuple[int, float, str]]:
    select = "SELECT seq, at, data FROM game_event WHERE table_id = %s AND seq > %s"
    return fetch_rows(f"{select} ORDER BY seq LIMIT %s", table_id, seq, limit)


def select_newer_seqs(known_seqs: Mapping[int, int]) -> dict[int, int]:
    """Return the last `seq` of each table that has events past its `seq` in `known_seqs`."""
    pairs = "jsonb_each_text(%s::jsonb)" if is_postgres() else "json_each(%s)"
    select = (
        f"SELECT game_table.id, seq FROM {pairs} AS known CROSS JOIN game_table"
        " WHERE game_table.id = CAST(key AS bigint) AND seq > CAST(value AS integer)"
    )
    return dict(fetch_rows(select, msgspec.json.encode(known_seqs).decode()))
