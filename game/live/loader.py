"""Loading a table, however long its log is, without delaying other tables."""

from game.live.database import DatabaseExecutor
from game.storage.event_store import TooManyEventsError, load_table
from game.storage.snapshots import MAX_EVENTS_BETWEEN
from game.tables.state import TableState


class TableLoader:
    def __init__(self, database: DatabaseExecutor) -> None:
        self._database = database
        # Replaying events holds the GIL, so a second thread would only slow the matches in play.
        self._long_log_database = DatabaseExecutor(1)

    async def load(self, table_id: int) -> TableState:
        """Load a table at once. Long logs without a usable snapshot are replayed one at a time."""
        try:
            return await self._database.run(load_table, table_id, MAX_EVENTS_BETWEEN)
        except TooManyEventsError:
            return await self._long_log_database.run(load_table, table_id)
