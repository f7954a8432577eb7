"""Keeps the rows of who is connected, seated or has visited, so no query has to read a log."""

from collections.abc import Iterable
from typing import NamedTuple

import msgspec

from accounts import sql
from game.models import Connection, Table, TableVisitor
from game.tables.state import TableState

_DELETE_CONNECTIONS = "DELETE FROM game_connection WHERE id IN %s"


class _UserRow(NamedTuple):
    table_id: int
    user_id: int


class _ConnectionRow(NamedTuple):
    table_id: int
    user_id: int
    id: str
    worker: str


def update_projections(changes: Iterable[tuple[int, TableState, TableState]]) -> None:
    """Update the rows for each change: a table's id, and its state before and after."""
    closed_ids: set[str] = set()
    connections, seats, series = [], [], []
    for table_id, before, after in changes:
        if after.connections is not before.connections:
            closed_ids |= before.connections.keys() - after.connections.keys()
            connections += [
                _ConnectionRow(table_id, c.identity.user, c.id, c.worker)
                for c in after.connections.values()
                if c.id not in before.connections
            ]
        if after.series is not before.series:
            series.append(Table(pk=table_id, series=msgspec.to_builtins(after.series)))
        if after.seats is not before.seats or after.series is not before.series:
            were_seated, seated = _get_seated_users(before), _get_seated_users(after)
            seats += [_UserRow(table_id, user) for user in seated - were_seated]
            if unseated := were_seated - seated:
                Table.players.through.objects.filter(table=table_id, user__in=unseated).delete()
    if not (closed_ids or connections or seats or series):
        return
    visitors = sorted({*seats, *(_UserRow(row.table_id, row.user_id) for row in connections)})
    sql.run_together(
        *sql.build_update(series, "series"),
        *([sql.Statement(_DELETE_CONNECTIONS, [closed_ids])] if closed_ids else []),
        *sql.build_insert(Connection, connections),
        *sql.build_insert(Table.players.through, seats),
        *sql.build_insert(TableVisitor, visitors, "ON CONFLICT DO NOTHING"),
    )


def _get_seated_users(table: TableState) -> set[int]:
    if table.is_series_over:
        return set()
    return {player.user for player in table.seats if player and player.user and not player.left}
