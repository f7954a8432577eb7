"""Replaying a table's log, however long, without holding up other tables."""

from django.db import Error

from game.live.database import DatabaseExecutor
from game.storage import event_store, sql
from game.tables.state import TableState

EVENTS_AT_ONCE = 200


class Loader:
    def __init__(self, database: DatabaseExecutor) -> None:
        self._database = database
        # Replaying holds the interpreter's lock, so each further thread would only slow play more.
        self._long_logs = DatabaseExecutor(1)

    async def load(self, table_id: int) -> TableState:
        """Long logs take turns, a part at a time. A short one does not wait for them."""
        table = await self._database.run(event_store.load_table, table_id, None, EVENTS_AT_ONCE)
        if table.seq < EVENTS_AT_ONCE:
            return table
        # What is stored from here on is left for the replica to read, as it may rewrite the past.
        last_seq = (await self._database.run(sql.select_newer_seqs, {table_id: 0}))[table_id]
        table = await self._long_logs.run(event_store.load_table, table_id, None, 1)
        while left := min(last_seq - table.seq, EVENTS_AT_ONCE):
            before, table = (
                table,
                await self._long_logs.run(event_store.load_table, table_id, table, left),
            )
            if table is before:
                raise Error("the table's row and its log disagree")
        return table
