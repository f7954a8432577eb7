"""This process's copy of one table. `submit` is the whole path of a move."""

import asyncio
import logging
import time
from functools import partial, reduce

from django.db import Error

from game.live.broadcast import Audience, Listener
from game.live.context import WorkerContext
from game.live.database import OUTAGE_ERRORS, unavailable, within
from game.live.timers import Alarm
from game.rules.refusal import Refusal
from game.storage import event_store
from game.tables import guards, outages, seating
from game.tables.change import Action, PendingChange
from game.tables.events import LoggedEvent
from game.tables.reducer import apply_event
from game.tables.state import ConnectionInfo, TableState

logger = logging.getLogger(__name__)

_INQUEST_SECONDS = 1
_LONG_QUEUE = 4


class Replica:
    def __init__(self, table_id: int, table: TableState, services: WorkerContext) -> None:
        self.id = table_id
        self.table = table
        self.used_at = time.monotonic()
        self.audience = Audience()
        self.alarm = Alarm(services, lambda: self.table, self.submit)
        self._services = services
        self._one_at_a_time = asyncio.Lock()
        self._queued = 0

    @property
    def is_busy(self) -> bool:
        return bool(self.audience) or self._one_at_a_time.locked()

    async def submit(self, action: Action) -> None:
        """Decide, store, and only then show. Raises Refusal."""
        self.used_at = asked_at = time.monotonic()
        self._queued += 1
        try:
            async with self._one_at_a_time:
                await self._see_through(action, asked_at)
        finally:
            self._queued -= 1

    async def _see_through(self, action: Action, asked_at: float) -> None:
        try:
            while not await self._attempt(action):
                pass
        except Error as error:
            if self.id not in self._services.clock.stalled_since:
                logger.warning("Table %d cannot reach the database: %s", self.id, error)
                if isinstance(error, OUTAGE_ERRORS):
                    waited = time.monotonic() - asked_at
                    self.refund_time(self._services.clock.estimate() - waited)
            raise unavailable() from None

    def refund_time(self, since: float) -> None:
        """The next change to be stored gives the lost time back, so see that there is one."""
        if self.id not in self._services.clock.stalled_since:
            self._services.clock.stalled_since[self.id] = since
            self.insist(lambda change: None)

    async def _attempt(self, action: Action) -> bool:
        """Return False if the table turned out to have moved on, so that we must decide again."""
        services = self._services
        change = PendingChange(self.table, await services.clock.now(), services.limits)
        # A table stores one change a commit, so with a queue of its own it cannot wait for others.
        await services.commits.wait_for_next(is_urgent=self._queued >= _LONG_QUEUE)
        if (since := services.clock.stalled_since.get(self.id)) is not None:
            outages.refund_time(change, since)
        try:
            action(change)
        except Refusal:
            # The client may have heard of a move that this process has not.
            if await self._read_log():
                return False
            raise
        is_done = await self._store(change) if change.applied_events else not await self._read_log()
        if is_done and since is not None:
            services.clock.stalled_since.pop(self.id, None)
        return is_done

    async def _store(self, change: PendingChange) -> bool:
        services, failure = self._services, None
        try:
            if await services.commits.store(event_store.TableChange(self.id, self.table, change)):
                is_shared = self._has_sockets_elsewhere()
                self._advance(change.table, change.logged_events, stored_here=True)
                if is_shared:
                    services.wire.publish(self.id, change.logged_events)
                return True
        except Error as error:
            failure = error
        # A commit that failed may still have been stored, and only the log can tell.
        news = await (within(_INQUEST_SECONDS, self._read_log()) if failure else self._read_log())
        if not news:
            raise failure or Error("the table's row and its log disagree")
        return news[: len(change.applied_events)] == change.logged_events

    def _has_sockets_elsewhere(self) -> bool:
        """The log knows: a socket on another process is stored before it is shown anything."""
        return any(
            connection.worker != self._services.worker
            for connection in self.table.connections.values()
        )

    async def hear(self, logged_events: list[LoggedEvent]) -> None:
        """Take in what another process stored. With a gap, or no entries, read the log."""
        async with self._one_at_a_time:
            news = [logged for logged in logged_events if logged.seq > self.table.seq]
            if news and news[0].seq == self.table.seq + 1:
                self._advance(reduce(apply_event, news, self.table), news)
            elif news or not logged_events:
                try:
                    await self._read_log()
                except Error as error:
                    logger.warning("Table %d cannot read its log: %s", self.id, error)

    async def join(self, connection: ConnectionInfo, listener: Listener) -> None:
        await self.submit(partial(seating.connect, connection=connection))
        guards.require_connection(self.table, connection.id)
        now = self._services.clock.estimate()
        self.audience.add(connection.id, listener, self.table, now)
        if seating.was_just_removed(
            self.table, connection.identity.user, now, self._services.limits
        ):
            listener.warn(guards.build_removed_error())

    def part(self, connection_id: str) -> None:
        self.audience.remove(connection_id)
        self.insist(partial(seating.disconnect, connection_id=connection_id))

    def insist(self, action: Action) -> None:
        """Submit, in the background, an action that only an outage can refuse."""
        self._services.tasks.start(self._submit_until_stored(action))

    async def _submit_until_stored(self, action: Action) -> None:
        while True:
            try:
                return await self.submit(action)
            except Refusal:
                await asyncio.sleep(1)

    async def _read_log(self) -> list[LoggedEvent]:
        news = await self._services.database.run(event_store.read_events, self.id, self.table.seq)
        if event_store.contains_redaction(news):
            table = await self._services.loader.load(self.id)
            count = table.seq - self.table.seq
            news = await self._services.database.run(
                event_store.read_events, self.id, self.table.seq, count
            )
            self._advance(table, news)
        elif news:
            self._advance(reduce(apply_event, news, self.table), news)
        return news

    def _advance(
        self, table: TableState, logged_events: list[LoggedEvent], stored_here: bool = False
    ) -> None:
        self.table = table
        self.audience.tell(table, logged_events, self._services.clock.estimate())
        self.alarm.set(first_in_line=stored_here)
