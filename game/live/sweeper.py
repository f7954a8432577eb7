"""Periodic repairs and clean-up. Every worker runs them, and it is safe for workers to race."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from functools import partial

from django.core.management import call_command

from accounts.guests import expire_guests
from accounts.moderation.bans import lift_expired_bans
from accounts.ranking.standings import delete_empty_tallies, delete_old_days
from accounts.ranking.tally import tally_matches
from accounts.throttle import delete_expired_attempts
from game.live.context import WorkerContext
from game.live.database import DatabaseExecutor
from game.live.replica import Replica
from game.storage.erasure import run_erasure_batch
from game.storage.leases import LEASE_SECONDS, delete_expired_leases
from game.storage.stale_tables import find_stale_work
from game.storage.voiding.recount_queue import run_recount_batches
from game.tables import outages, seating
from game.tables.pending_change import Action

logger = logging.getLogger(__name__)

# By the time that a sweep finds it, a worker has been dead for its lease and up to one more second.
_drop_dead_connection = partial(outages.drop_dead_connection, dead_seconds=LEASE_SECONDS + 1)


class Sweeper:
    def __init__(
        self, context: WorkerContext, get_replica: Callable[[int], Awaitable[Replica]]
    ) -> None:
        self._context = context
        self._get_replica = get_replica
        # Its own thread: these jobs may wait for locks, and must not delay the tables' queries.
        self._database = DatabaseExecutor(1)

    def start(self) -> None:
        tasks = self._context.tasks
        tasks.repeat(self._repair_tables, seconds=1)
        tasks.repeat(self._delete_expired_rows, seconds=600)
        for job in tally_matches, lift_expired_bans, run_recount_batches, run_erasure_batch:
            tasks.repeat_query(job, self._database, seconds=1)

    async def _repair_tables(self) -> None:
        """Drop dead workers' sockets, unseat banned players, and fire overdue deadlines."""
        stale = await self._context.database.run(find_stale_work, await self._context.clock.now())
        repairs: list[tuple[int, Action]] = []
        for table_id, connection_id in stale.dead_connections:
            repairs.append((table_id, partial(_drop_dead_connection, connection_id=connection_id)))
        for table_id, user_id in stale.banned_players:
            repairs.append((table_id, partial(seating.give_up_seat, user=user_id)))
        await asyncio.gather(*(self._repair_table(*repair) for repair in repairs))
        # Deadlines come last, because dropping a dead socket refunds its player's time.
        await asyncio.gather(*map(self._repair_table, stale.overdue_tables))

    async def _repair_table(self, table_id: int, action: Action | None = None) -> None:
        """Submit an action to a table. Without one, fire the table's timer."""
        try:
            replica = await self._get_replica(table_id)
            if action:
                await replica.submit(action)
            else:
                replica.timer.fire(replica)
        except Exception:
            # One broken table must not stop the sweep.
            logger.exception("Table %d cannot be swept", table_id)

    async def _delete_expired_rows(self) -> None:
        await self._database.run(delete_expired_leases, await self._context.clock.now())
        await self._database.run(delete_expired_attempts)
        await self._database.run(expire_guests)
        await self._database.run(delete_old_days)
        await self._database.run(delete_empty_tallies)
        await self._database.run(call_command, "clearsessions")
