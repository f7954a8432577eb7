"""Keeps the rows of who is connected, seated or has visited, so no query has to read a log."""

from collections.abc import Iterable

import msgspec

from accounts import sql
from game.models import Connection, Table, TableVisitor
from game.tables.state import TableState


def update_projections(changes: Iterable[tuple[int, TableState, TableState]]) -> None:
    """Update the rows for each change: a table's id, and its state before and after."""
    seat_model = Table.players.through
    closed_ids: list[str] = []
    connections, seats, series = [], [], []
    for table_id, before, after in changes:
        if after.connections is not before.connections:
            closed_ids += before.connections.keys() - after.connections.keys()
            connections += [
                Connection(pk=c.id, table_id=table_id, user_id=c.identity.user, worker=c.worker)
                for c in after.connections.values()
                if c.id not in before.connections
            ]
        if after.series is not before.series:
            series.append(Table(pk=table_id, series=msgspec.to_builtins(after.series)))
        if after.seats is not before.seats or after.series is not before.series:
            were_seated, seated = _get_seated_users(before), _get_seated_users(after)
            seats += [seat_model(table_id=table_id, user_id=user) for user in seated - were_seated]
            if unseated := were_seated - seated:
                seat_model.objects.filter(table=table_id, user__in=unseated).delete()
    sql.update_objects(series, "series")
    if closed_ids:
        Connection.objects.filter(pk__in=closed_ids).delete()
    if connections:
        Connection.objects.bulk_create(connections)
    if seats:
        seat_model.objects.bulk_create(seats)
    visitors = {(row.table_id, row.user_id) for row in connections}
    visitors.update((row.table_id, row.user_id) for row in seats)
    if visitors:
        rows = [TableVisitor(table_id=table, user_id=user) for table, user in visitors]
        TableVisitor.objects.bulk_create(rows, ignore_conflicts=True)


def _get_seated_users(table: TableState) -> set[int]:
    if table.is_series_over:
        return set()
    return {player.user for player in table.seats if player and player.user and not player.left}
