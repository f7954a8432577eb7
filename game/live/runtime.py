"""Everything that one worker keeps running: its tables' replicas and its background tasks."""

import asyncio
import time
import uuid
from contextlib import suppress
from typing import Any
from weakref import WeakValueDictionary

from django.conf import settings
from django.db import connection

from game.live import postgres
from game.live.auth import SocketSessions
from game.live.clock import WorkerClock
from game.live.commit_queue import CommitQueue
from game.live.context import WorkerContext
from game.live.database import DatabaseExecutor
from game.live.engine_pool.pool import EnginePool
from game.live.engine_pool.search import SearchEngine
from game.live.loader import TableLoader
from game.live.pubsub import PubSub, publish_from_command
from game.live.replica import Replica
from game.live.site_settings import SiteSettings
from game.live.sweeper import Sweeper
from game.live.tasks import BackgroundTasks
from game.signals import worker_started
from game.storage.sql import select_newer_seqs
from game.tables.events import LoggedEvent

POLL_SECONDS = 1
REPLICA_IDLE_TIMEOUT = 10
READER_THREADS = 4

_runtimes: dict[asyncio.AbstractEventLoop, "Runtime"] = {}


def get_runtime() -> "Runtime":
    """Return the running event loop's runtime, starting it on first use."""
    loop = asyncio.get_running_loop()
    if loop not in _runtimes:
        _runtimes[loop] = Runtime()
        worker_started.send(Runtime)
    return _runtimes[loop]


async def stop_runtime() -> None:
    if runtime := _runtimes.get(asyncio.get_running_loop()):
        await runtime.stop()


def notify_workers(table_id: int, **_signal: Any) -> None:
    """Make every worker read a table's new events now. Receives `table_changed`, on any thread."""
    for loop, runtime in list(_runtimes.items()):
        with suppress(RuntimeError):  # The loop has closed.
            loop.call_soon_threadsafe(runtime.deliver_events, table_id, [])
            loop.call_soon_threadsafe(runtime.pubsub.publish, table_id, [])
            return
    if settings.REDIS_URL:
        publish_from_command(table_id)


class Runtime(WorkerContext):
    def __init__(self) -> None:
        worker_id, tasks = uuid.uuid4().hex, BackgroundTasks()
        database = DatabaseExecutor(READER_THREADS)
        super().__init__(
            worker_id=worker_id,
            clock=WorkerClock(worker_id, on_resume=self._refund_frozen_time),
            commit_queue=CommitQueue(),
            database=database,
            engine_pool=EnginePool(SearchEngine(tasks) if settings.TEAHOUSE_SEARCH else None),
            loader=TableLoader(database),
            pubsub=PubSub(worker_id, on_events=self.deliver_events),
            site_settings=SiteSettings(database, on_announcement=self._send_to_all_tables),
            tasks=tasks,
        )
        self.sessions = SocketSessions(self)
        self._replicas: dict[int, Replica] = {}
        self._load_locks: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()
        if connection.vendor == "postgresql":
            postgres.enable_session_timeouts()
            # Its own thread, as all the others may be waiting for the frozen worker's locks.
            tasks.repeat_query(postgres.terminate_frozen_sessions, DatabaseExecutor(1), seconds=1)
        tasks.start(self.commit_queue.run())
        tasks.start(self.pubsub.run())
        tasks.repeat(self.clock.send_heartbeat, seconds=1)
        tasks.repeat(self.site_settings.refresh, seconds=1)
        tasks.repeat(self._poll_for_missed_events, seconds=POLL_SECONDS)
        tasks.repeat(self.sessions.recheck_changed_users, seconds=1)
        Sweeper(self, self.get_replica).start()

    @property
    def replica_count(self) -> int:
        return len(self._replicas)

    async def get_replica(self, table_id: int) -> Replica:
        """Return the table's replica, loading it if need be. Concurrent callers share one load."""
        if table_id not in self._replicas:
            async with self._load_locks.setdefault(table_id, asyncio.Lock()):
                if table_id not in self._replicas:
                    table = await self.loader.load(table_id)
                    self._replicas[table_id] = Replica(table_id, table, self)
                    self.pubsub.subscribe(table_id)
        replica = self._replicas[table_id]
        replica.last_used_at = time.monotonic()
        return replica

    def deliver_events(self, table_id: int, events: list[LoggedEvent]) -> None:
        """Hand stored events to the table's replica, if it is loaded. Given none, it reads them."""
        if replica := self._replicas.get(table_id):
            self.tasks.start(replica.receive(events))

    async def stop(self) -> None:
        await self.tasks.stop()
        for replica in self._replicas.values():
            replica.timer.cancel()
        self.engine_pool.stop()

    def _send_to_all_tables(self, frame: str) -> None:
        for replica in self._replicas.values():
            replica.broadcaster.send_to_all(frame)

    def _refund_frozen_time(self, since: float) -> None:
        for replica in self._replicas.values():
            if replica.broadcaster.subscribers and replica.table.running_match:
                replica.refund_time(since)

    async def _poll_for_missed_events(self) -> None:
        """Find, in one query, the replicas that are behind the database, and update them."""
        self._unload_idle_replicas()
        known_seqs = {table_id: replica.table.seq for table_id, replica in self._replicas.items()}
        newer_seqs = await self.database.run(select_newer_seqs, known_seqs)
        for table_id, seq in newer_seqs.items():
            if (replica := self._replicas.get(table_id)) and seq > replica.table.seq:
                self.deliver_events(table_id, [])

    def _unload_idle_replicas(self) -> None:
        """Drop the replicas that nobody uses. The sweeper fires their deadlines from then on."""
        cutoff = time.monotonic() - REPLICA_IDLE_TIMEOUT
        for replica in list(self._replicas.values()):
            if replica.last_used_at < cutoff and not replica.is_in_use:
                replica.timer.cancel()
                self.pubsub.unsubscribe(replica.id)
                del self._replicas[replica.id]
