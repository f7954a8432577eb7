"""A server process's tables, and the rounds that keep them true."""

import asyncio
import time
import uuid
from weakref import WeakKeyDictionary, WeakValueDictionary

from django.conf import settings
from django.db import connection

from game.live import postgres
from game.live.auth import Doorkeeper
from game.live.clock import Clock
from game.live.commit_queue import CommitQueue
from game.live.context import WorkerContext
from game.live.database import DatabaseExecutor
from game.live.engine_pool.pool import EnginePool
from game.live.engine_pool.search import Searcher
from game.live.loader import Loader
from game.live.pubsub import Wire
from game.live.replica import Replica
from game.live.site_settings import Bulletin
from game.live.sweeper import Sweeper
from game.live.tasks import Tasks
from game.storage import sql
from game.tables.events import LoggedEvent

IDLE_SECONDS = 10
READING_THREADS = 4

_hubs: WeakKeyDictionary[asyncio.AbstractEventLoop, "Runtime"] = WeakKeyDictionary()


def get_runtime() -> "Runtime":
    """Return the running event loop's hub, which starts on first use: daphne has no lifespan."""
    loop = asyncio.get_running_loop()
    if loop not in _hubs:
        _hubs[loop] = Runtime()
    return _hubs[loop]


async def stop_runtime() -> None:
    if runtime := _hubs.get(asyncio.get_running_loop()):
        await runtime.stop()


class Runtime:
    def __init__(self) -> None:
        worker, database, tasks = uuid.uuid4().hex, DatabaseExecutor(READING_THREADS), Tasks()
        self.services = services = WorkerContext(
            worker=worker,
            bulletin=Bulletin(database, self._announce),
            clock=Clock(worker, self._refund_pause),
            commits=CommitQueue(),
            database=database,
            loader=Loader(database),
            tasks=tasks,
            thinker=EnginePool(Searcher(tasks) if settings.TEAHOUSE_SEARCH else None),
            wire=Wire(self._deliver),
        )
        self.doorkeeper = Doorkeeper(services)
        self._replicas: dict[int, Replica] = {}
        self._loading: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()
        if connection.vendor == "postgresql":
            postgres.limit_sessions()
            # A thread to itself, as all the others may be waiting for the frozen process.
            self._watchdog = DatabaseExecutor(1)
            services.tasks.repeat(self._end_frozen_sessions, 1)
        services.tasks.start(services.commits.run())
        services.tasks.start(services.wire.run())
        services.tasks.repeat(services.clock.beat, 1)
        services.tasks.repeat(services.bulletin.refresh, 1)
        services.tasks.repeat(self._compare_with_database, 1)
        services.tasks.repeat(self.doorkeeper.recheck, 1)
        Sweeper(services, self.replica).start()

    @property
    def replica_count(self) -> int:
        return len(self._replicas)

    async def replica(self, table_id: int) -> Replica:
        if table_id not in self._replicas:
            # All who ask meanwhile share one load.
            async with self._loading.setdefault(table_id, asyncio.Lock()):
                if table_id not in self._replicas:
                    table = await self.services.loader.load(table_id)
                    self._replicas[table_id] = Replica(table_id, table, self.services)
                    self.services.wire.follow(table_id)
        replica = self._replicas[table_id]
        replica.used_at = time.monotonic()
        return replica

    async def stop(self) -> None:
        await self.services.tasks.stop()
        for replica in self._replicas.values():
            replica.alarm.cancel()
        self.services.thinker.stop()

    def _announce(self, frame: str) -> None:
        for replica in self._replicas.values():
            replica.audience.show_all(frame)

    def _refund_pause(self, since: float) -> None:
        for replica in self._replicas.values():
            if replica.audience and replica.table.running_match:
                replica.refund_time(since)

    async def _end_frozen_sessions(self) -> None:
        await self._watchdog.run(postgres.end_frozen_sessions)

    def _deliver(self, table_id: int, logged_events: list[LoggedEvent]) -> None:
        if replica := self._replicas.get(table_id):
            self.services.tasks.start(replica.hear(logged_events))

    async def _compare_with_database(self) -> None:
        self._drop_idle_replicas()
        known = {table_id: replica.table.seq for table_id, replica in self._replicas.items()}
        stored = await self.services.database.run(sql.select_newer_seqs, known)
        for table_id, seq in stored.items():
            if (replica := self._replicas.get(table_id)) and seq > replica.table.seq:
                self._deliver(table_id, [])

    def _drop_idle_replicas(self) -> None:
        """Their deadlines are the sweeper's from here on."""
        long_ago = time.monotonic() - IDLE_SECONDS
        for replica in list(self._replicas.values()):
            if replica.used_at < long_ago and not replica.is_busy:
                replica.alarm.cancel()
                self.services.wire.unfollow(replica.id)
                del self._replicas[replica.id]
