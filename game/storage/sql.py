"""The statements that every move runs. They are plain SQL, one for a whole batch.

The ORM spends more time building a statement than the database does running it, and on SQLite each
call passes the interpreter's lock back and forth with the event loop.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import msgspec
from django.db import connection

_ROWS_A_STATEMENT = 500


class TableRow(NamedTuple):
    """A table's row. None in the last three keeps what is stored."""

    id: int
    seq: int
    phase: str
    due_at: float | None
    creator_id: int | None
    terms: str | None
    seats: str | None


def lock_tables(table_ids: Sequence[int], timeout: float | None = None) -> dict[int, int]:
    """Return each table's last `seq`. The order is the same in every process, so none deadlock.

    On PostgreSQL, `timeout` bounds each wait for a lock until the transaction ends.
    """
    # SQLite's transaction holds the whole database already.
    locking = "FOR NO KEY UPDATE" if _is_postgres() else ""
    # In the same message, which saves a round trip.
    setting = f"SET LOCAL lock_timeout = '{timeout}s'; " if timeout and locking else ""
    found: dict[int, int] = {}
    with connection.cursor() as cursor:
        for values, flat in _in_parts([(pk,) for pk in sorted(table_ids)], "(%s)"):
            select = f"SELECT id, seq FROM game_table WHERE id IN ({values}) ORDER BY id {locking}"
            cursor.execute(setting + select, flat)
            if setting:
                cursor.nextset()
            found.update(cursor.fetchall())
    return found


def update_tables(summaries: Sequence[TableRow]) -> None:
    row = "(%s, %s, %s, %s, %s, %s, %s)"
    if _is_postgres():
        row = "(%s::bigint, %s::integer, %s, %s::float8, %s::bigint, %s::jsonb, %s::jsonb)"
    with connection.cursor() as cursor:
        for values, flat in _in_parts(summaries, row):
            cursor.execute(
                "UPDATE game_table SET seq = column2, phase = column3, due_at = column4,"
                " creator_id = coalesce(column5, creator_id), terms = coalesce(column6, terms),"
                f" seats = coalesce(column7, seats) FROM (VALUES {values}) AS changed"
                " WHERE id = column1",
                flat,
            )


def insert_events(events: Sequence[tuple[int, int, float, str]]) -> None:
    """Each is a table, a `seq`, a time and the event as JSON."""
    with connection.cursor() as cursor:
        for values, flat in _in_parts(events, "(%s, %s, %s, %s)"):
            cursor.execute(
                f"INSERT INTO game_event (table_id, seq, at, data) VALUES {values}", flat
            )


def select_events_after(table_id: int, seq: int, limit: int) -> list[tuple[int, float, str]]:
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT seq, at, data FROM game_event WHERE table_id = %s AND seq > %s"
            " ORDER BY seq LIMIT %s",
            [table_id, seq, limit],
        )
        return list(cursor.fetchall())


def select_newer_seqs(known: Mapping[int, int]) -> dict[int, int]:
    """Return the last `seq` of the tables that are past the one known. Only those cross to us."""
    pairs = "jsonb_each_text(%s::jsonb)" if _is_postgres() else "json_each(%s)"
    with connection.cursor() as cursor:
        cursor.execute(
            f"SELECT game_table.id, seq FROM {pairs} AS known CROSS JOIN game_table"
            " WHERE game_table.id = CAST(key AS bigint) AND seq > CAST(value AS integer)",
            [msgspec.json.encode(known).decode()],
        )
        return dict(cursor.fetchall())


def _is_postgres() -> bool:
    return connection.vendor == "postgresql"


def _in_parts(rows: Sequence[Sequence[Any]], row: str) -> Iterator[tuple[str, list[Any]]]:
    for start in range(0, len(rows), _ROWS_A_STATEMENT):
        part = rows[start : start + _ROWS_A_STATEMENT]
        yield ", ".join([row] * len(part)), [value for values in part for value in values]
