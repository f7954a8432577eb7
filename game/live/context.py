"""What all the replicas of one process share."""

from dataclasses import dataclass

from game.live.clock import Clock
from game.live.commit_queue import CommitQueue
from game.live.database import DatabaseExecutor
from game.live.engine_pool.pool import EnginePool
from game.live.loader import Loader
from game.live.pubsub import Wire
from game.live.site_settings import Bulletin
from game.live.tasks import Tasks
from game.tables.limits import TableLimits


@dataclass(frozen=True, slots=True)
class WorkerContext:
    worker: str
    bulletin: Bulletin
    clock: Clock
    commits: CommitQueue
    database: DatabaseExecutor
    loader: Loader
    tasks: Tasks
    thinker: EnginePool
    wire: Wire

    @property
    def limits(self) -> TableLimits:
        return self.bulletin.limits
