from dataclasses import dataclass

from game.live.clock import WorkerClock
from game.live.commit_queue import CommitQueue
from game.live.database import DatabaseExecutor
from game.live.engine_pool.pool import EnginePool
from game.live.loader import TableLoader
from game.live.pubsub import PubSub
from game.live.site_settings import SiteSettings
from game.live.tasks import BackgroundTasks


@dataclass(eq=False)
class WorkerContext:
    """The objects that all of a worker's tables share. `Runtime` builds and starts them."""

    worker_id: str
    clock: WorkerClock
    commit_queue: CommitQueue
    database: DatabaseExecutor
    engine_pool: EnginePool
    loader: TableLoader
    pubsub: PubSub
    site_settings: SiteSettings
    tasks: BackgroundTasks
