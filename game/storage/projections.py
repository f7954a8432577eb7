"""Who is connected and who is seated where, kept so that no query has to read a log."""

from collections.abc import Iterable

from game import models
from game.tables.state import TableState


def update_projections(changes: Iterable[tuple[int, TableState, TableState]]) -> None:
    """Each change is a table's id, and the table before and after."""
    seat = models.Table.players.through
    gone: list[str] = []
    connections, seats, visitors = [], [], set()
    for table_id, before, after in changes:
        if before.seq == 1 and before.creator:
            visitors.add((table_id, before.creator))
        if after.connections is not before.connections:
            gone += before.connections.keys() - after.connections.keys()
            connections += [
                models.Connection(
                    pk=connection.id,
                    table_id=table_id,
                    user_id=connection.identity.user,
                    worker=connection.worker,
                )
                for connection in after.connections.values()
                if connection.id not in before.connections
            ]
        if after.seats is not before.seats:
            earlier, players = _players(before), _players(after)
            seats += [seat(table_id=table_id, user_id=user) for user in players - earlier]
            if stood := earlier - players:
                seat.objects.filter(table=table_id, user__in=stood).delete()
    if gone:
        models.Connection.objects.filter(pk__in=gone).delete()
    if connections:
        models.Connection.objects.bulk_create(connections)
    if seats:
        seat.objects.bulk_create(seats)
    visitors.update((row.table_id, row.user_id) for row in connections)
    visitors.update((row.table_id, row.user_id) for row in seats)
    if visitors:
        rows = [models.TableVisitor(table_id=table, user_id=user) for table, user in visitors]
        models.TableVisitor.objects.bulk_create(rows, ignore_conflicts=True)


def _players(table: TableState) -> set[int]:
    return {player.user for player in table.seats if player and player.user and not player.left}
