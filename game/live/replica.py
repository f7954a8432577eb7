"""This worker's copy of one table.

No worker owns a table. A replica applies an action to its own copy and stores the events, on
condition that the log has not grown meanwhile. If it has, the replica catches up and tries again.
Sockets are told of events only once those are stored.
"""

import asyncio
import logging
import time
from functools import partial, reduce

from django.db import Error

from game.live.broadcast import Broadcaster, Subscriber
from game.live.context import WorkerContext
from game.live.database import OUTAGE_ERRORS, build_unavailable_error, wait_for_database
from game.live.timers import DeadlineTimer
from game.rules.refusal import Refusal
from game.storage import event_store
from game.tables import guards, outages, seating
from game.tables.events import LoggedEvent
from game.tables.pending_change import Action, PendingChange
from game.tables.reducer import apply_event
from game.tables.state import ConnectionInfo, TableState

logger = logging.getLogger(__name__)

VERIFY_COMMIT_TIMEOUT = 1
URGENT_BACKLOG = 4
"""A table stores one action a commit. With this many waiting, it ends the pause between commits."""


class Replica:
    def __init__(self, table_id: int, table: TableState, context: WorkerContext) -> None:
        self.id = table_id
        self.table = table
        self.last_used_at = time.monotonic()
        self.broadcaster = Broadcaster(table, context.clock.estimate)
        self.timer = DeadlineTimer(context)
        self._context = context
        self._lock = asyncio.Lock()
        self._backlog = 0

    @property
    def is_in_use(self) -> bool:
        return bool(self.broadcaster.subscribers) or self._lock.locked()

    async def connect(self, connection: ConnectionInfo, subscriber: Subscriber) -> None:
        """Store a socket's arrival, and start sending it the table. Raises Refusal."""
        await self.submit(partial(seating.connect, connection=connection))
        guards.require_connection(self.table, connection.id)
        now, limits = self._context.clock.estimate(), self._context.site_settings.limits
        self.broadcaster.subscribe(connection.id, subscriber)
        if seating.was_just_removed(self.table, connection.identity.user, now, limits):
            subscriber.send_error(guards.build_removed_error())

    def disconnect(self, connection_id: str) -> None:
        self.broadcaster.unsubscribe(connection_id)
        self.submit_with_retry(partial(seating.disconnect, connection_id=connection_id))

    async def submit(self, action: Action) -> None:
        """Apply an action, store its events, and send them to the sockets. Raises Refusal."""
        self.last_used_at = submitted_at = time.monotonic()
        self._backlog += 1
        try:
            async with self._lock:
                while not await self._try_action(action):
                    pass
        except Error as error:
            self._handle_database_error(error, waited=time.monotonic() - submitted_at)
            raise build_unavailable_error() from None
        finally:
            self._backlog -= 1

    def submit_with_retry(self, action: Action) -> None:
        """Submit in the background until it succeeds. For actions that only an outage can fail."""

        async def retry() -> None:
            while True:
                try:
                    return await self.submit(action)
                except Refusal:
                    await asyncio.sleep(1)

        self._context.tasks.start(retry())

    def refund_time(self, since: float) -> None:
        """Give the player on turn the time back that a fault has cost them since `since`."""
        if self.id not in self._context.clock.stalled_since:
            self._context.clock.stalled_since[self.id] = since
            # The next action stores the refund, so make sure that there is one.
            self.submit_with_retry(lambda change: None)

    async def receive(self, events: list[LoggedEvent]) -> None:
        """Apply events that another worker stored. With a gap, or no events, read the log."""
        async with self._lock:
            new_events = [logged for logged in events if logged.seq > self.table.seq]
            if new_events and new_events[0].seq == self.table.seq + 1:
                self._follow(reduce(apply_event, new_events, self.table), new_events)
            elif new_events or not events:
                try:
                    await self._catch_up()
                except Error as error:
                    logger.warning("Table %d cannot read its log: %s", self.id, error)

    async def _try_action(self, action: Action) -> bool:
        """Apply and store an action. Return False if our copy was out of date: try again."""
        context = self._context
        change = PendingChange(self.table, await context.clock.now(), context.site_settings.limits)
        await context.commit_queue.wait_for_next_batch(is_urgent=self._backlog >= URGENT_BACKLOG)
        if (stalled_since := context.clock.stalled_since.get(self.id)) is not None:
            outages.refund_time(change, stalled_since)
        try:
            action(change)
        except Refusal:
            # The client may have seen a move that this worker has not.
            if await self._catch_up():
                return False
            raise
        is_done = await self._store(change) if change.applied_events else not await self._catch_up()
        if is_done and stalled_since is not None:
            context.clock.stalled_since.pop(self.id, None)
        return is_done

    async def _store(self, change: PendingChange) -> bool:
        """Store a change and pass it on. Return False if another process stored events first."""
        commit_queue, failure = self._context.commit_queue, None
        stored = event_store.TableChange(self.id, self.table, change)
        try:
            if await commit_queue.store(stored):
                # Asked of the table before the change, which may be the end of such a socket.
                workers = {connection.worker for connection in self.table.connections.values()}
                self._advance(change.table, change.logged_events)
                self.timer.schedule_for(stored.deadline, self, is_primary=True)
                # No socket is missing from the table, as it is logged before it is sent anything.
                workers.discard(self._context.worker_id)
                if workers:
                    self._context.pubsub.publish(self.id, change.logged_events, workers)
                return True
        except Error as error:
            failure = error
        # A commit that raised an error may have been stored all the same. Only the log can tell.
        catch_up = self._catch_up()
        found = await (wait_for_database(catch_up, VERIFY_COMMIT_TIMEOUT) if failure else catch_up)
        if not found:
            raise failure or Error("the table's row and its log disagree")
        return found[: len(change.applied_events)] == change.logged_events

    async def _catch_up(self) -> list[LoggedEvent]:
        """Read and apply the stored events that this replica lacks, and return them."""
        database = self._context.database
        events = await database.run(event_store.read_events, self.id, self.table.seq)
        if event_store.contains_redaction(events):
            # Earlier events were rewritten, so the table must be loaded from the start.
            table = await self._context.loader.load(self.id)
            count = table.seq - self.table.seq
            events = await database.run(event_store.read_events, self.id, self.table.seq, count)
            self._follow(table, events)
        elif events:
            self._follow(reduce(apply_event, events, self.table), events)
        return events

    def _advance(self, table: TableState, events: list[LoggedEvent]) -> None:
        """Adopt the state after `events`, and tell the sockets."""
        self.table = table
        self.broadcaster.send_changes(table, events)

    def _follow(self, table: TableState, events: list[LoggedEvent]) -> None:
        """Adopt the state after events that another process stored, and stand by."""
        self._advance(table, events)
        self.timer.schedule(self, is_primary=False)

    def _handle_database_error(self, error: Error, waited: float) -> None:
        if self.id not in self._context.clock.stalled_since:
            logger.warning("Table %d cannot reach the database: %s", self.id, error)
            if isinstance(error, OUTAGE_ERRORS):
                self.refund_time(since=self._context.clock.estimate() - waited)
