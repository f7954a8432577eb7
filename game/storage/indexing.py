"""Who is connected and who is seated where, kept so that no query has to read a log."""

from game import models
from game.tables.draft import Draft
from game.tables.model import Table


def update(table_id: int, before: Table, draft: Draft) -> None:
    after = draft.table
    if gone := before.visits.keys() - after.visits.keys():
        models.Connection.objects.filter(pk__in=gone).delete()
    for visit_id in after.visits.keys() - before.visits.keys():
        visit = after.visits[visit_id]
        models.Connection.objects.create(
            pk=visit.id, table_id=table_id, user_id=visit.person.user, worker=visit.worker
        )
    if (players := _players(after)) != _players(before):
        models.Table(pk=table_id).players.set(players)


def _players(table: Table) -> set[int]:
    return {sitter.user for sitter in table.sitters.values() if sitter.user and not sitter.left}
