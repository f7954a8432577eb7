"""Loading a table from its log, however long that is, without delaying other tables."""

from django.db import Error

from game.live.database import DatabaseExecutor
from game.storage.event_store import load_table
from game.storage.sql import select_newer_seqs
from game.tables.state import TableState

EVENTS_PER_CHUNK = 200


class TableLoader:
    def __init__(self, database: DatabaseExecutor) -> None:
        self._database = database
        # Replaying events holds the GIL, so a second thread would only slow the matches in play.
        self._long_log_database = DatabaseExecutor(1)

    async def load(self, table_id: int) -> TableState:
        """Load a short log at once. Long ones take turns on one thread, a chunk at a time."""
        table = await self._database.run(load_table, table_id, None, EVENTS_PER_CHUNK)
        if table.seq < EVENTS_PER_CHUNK:
            return table
        # Fix the end, then start over. The replica reads all later events itself, so it will see
        # any redaction that rewrites the chunks while they load.
        last_seq = (await self._database.run(select_newer_seqs, {table_id: 0}))[table_id]
        table = await self._long_log_database.run(load_table, table_id, None, 1)
        while count := min(last_seq - table.seq, EVENTS_PER_CHUNK):
            previous = table
            table = await self._long_log_database.run(load_table, table_id, previous, count)
            if table is previous:
                raise Error("the table's row and its log disagree")
        return table
