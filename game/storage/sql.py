"""The raw SQL that every move runs, one statement for a whole batch of tables.

On SQLite, each further statement would also pass the GIL back and forth with the event loop.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import msgspec

from accounts.sql import execute_with_rows, fetch_rows, is_postgres, lock_rows
from game.models import Table


class TableRow(NamedTuple):
    """New values for a table's row. None in any of the last three keeps the stored value."""

    id: int
    seq: int
    phase: str
    due_at: float | None
    creator_id: int | None
    terms: str | None
    seats: str | None


def lock_tables(table_ids: Sequence[int], timeout: float | None = None) -> dict[int, int]:
    """Lock the tables' rows, and return each table's last `seq`."""
    return dict(lock_rows(Table, table_ids, "id, seq", timeout))


def update_tables(rows: Sequence[TableRow]) -> None:
    row_sql = "(%s, %s, %s, %s, %s, %s, %s)"
    if is_postgres():
        row_sql = "(%s::bigint, %s::integer, %s, %s::float8, %s::bigint, %s::jsonb, %s::jsonb)"
    update = (
        "UPDATE game_table SET seq = column2, phase = column3, due_at = column4,"
        " creator_id = coalesce(column5, creator_id), terms = coalesce(column6, terms),"
        " seats = coalesce(column7, seats) FROM (VALUES {}) AS changed WHERE id = column1"
    )
    execute_with_rows(update, row_sql, rows)


def insert_events(rows: Sequence[tuple[int, int, float, str]]) -> None:
    insert = "INSERT INTO game_event (table_id, seq, at, data) VALUES {}"
    execute_with_rows(insert, "(%s, %s, %s, %s)", rows)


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
