"""Seeing to tables that no process is seeing to. Any number of sweepers may race."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from functools import partial, wraps

from django.core.management import call_command

from accounts.guests import expire_guests
from accounts.moderation.bans import lift_expired_bans
from accounts.throttle import delete_expired_attempts
from game.live.context import WorkerContext
from game.live.database import DatabaseExecutor
from game.live.replica import Replica
from game.storage import erasure, stale
from game.storage.leases import LEASE_SECONDS, delete_expired_leases
from game.storage.voiding import recounts
from game.tables import outages, seating
from game.tables.change import Action

logger = logging.getLogger(__name__)

# The lease, and up to a second until the next sweep.
_drop_dead_socket = partial(outages.drop_dead_connection, dead_seconds=LEASE_SECONDS + 1)
_EVERY_SECOND: list[Callable[[], object]] = [
    lift_expired_bans,
    recounts.run_recount_batches,
    erasure.run_erasure_batch,
]


class Sweeper:
    def __init__(
        self, services: WorkerContext, replica: Callable[[int], Awaitable[Replica]]
    ) -> None:
        self._services = services
        self._replica = replica
        # Chores may wait for locks, which must not use up the threads that read for tables.
        self._chores = DatabaseExecutor(1)

    async def sweep(self) -> None:
        found = await self._services.database.run(
            stale.find_stale_work, await self._services.clock.now()
        )
        dead = (
            self._mend(t, partial(_drop_dead_socket, connection_id=v))
            for t, v in found.dead_connections
        )
        banned = (
            self._mend(t, partial(seating.give_up_seat, user=u)) for t, u in found.banned_players
        )
        # Together, so that they share commits. Time is called only once amends have been made.
        await asyncio.gather(*dead, *banned)
        await asyncio.gather(*(self._mend(table_id, None) for table_id in found.overdue_tables))

    def start(self) -> None:
        tasks = self._services.tasks
        tasks.repeat(self.sweep, 1)
        tasks.repeat(self.forget, 600)
        for chore in _EVERY_SECOND:
            tasks.repeat(wraps(chore)(partial(self._chores.run, chore)), 1)

    async def forget(self) -> None:
        database = self._chores
        await database.run(delete_expired_leases, await self._services.clock.now())
        await database.run(delete_expired_attempts)
        await database.run(expire_guests)
        await database.run(call_command, "clearsessions")

    async def _mend(self, table_id: int, action: Action | None) -> None:
        try:
            replica = await self._replica(table_id)
            if action:
                await replica.submit(action)
            else:
                replica.alarm.ring()
        except Exception:
            # One broken table must not keep the sweeper from the rest.
            logger.exception("Table %d cannot be swept", table_id)
