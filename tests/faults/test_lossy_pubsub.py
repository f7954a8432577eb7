"""Real replicas on one database, joined by a pub/sub that drops, repeats and reorders."""

import asyncio
import json
import random
from collections import Counter
from contextlib import suppress
from functools import partial
from itertools import islice

import pytest

from game.live.clock import WorkerClock
from game.live.commit_queue import CommitQueue
from game.live.context import WorkerContext
from game.live.database import DatabaseExecutor
from game.live.replica import Replica
from game.live.site_settings import SiteSettings
from game.live.tasks import BackgroundTasks
from game.rules.refusal import Refusal
from game.schemas import TableRequest
from game.selectors import build_identity
from game.services import open_table
from game.storage import audit, event_store
from game.tables import commands
from game.tables.dispatch import handle_command
from game.tables.reducer import apply_event, replay_events
from game.tables.state import ConnectionInfo
from tests.support.stored_table import create_members

pytestmark = pytest.mark.django_db(transaction=True)

STEPS = 400


class LossyPubSub:
    def __init__(self, rng):
        self.rng, self.replicas, self.in_flight, self.outcomes = rng, [], [], Counter()

    def publish(self, table_id, events, workers):
        self.in_flight += [(replica, events) for replica in self.replicas]

    async def deliver_one(self):
        replica, events = message = self.in_flight.pop(self.rng.randrange(len(self.in_flight)))
        outcome = self.rng.choice(["dropped", "repeated", "delivered", "delivered"])
        self.outcomes[outcome] += 1
        if outcome == "repeated":
            self.in_flight.append(message)
        if outcome != "dropped":
            self.outcomes["early"] += events[0].seq > replica.table.seq + 1
            await replica.receive(events)
            assert replica.table.seq >= events[-1].seq


class RecordingSubscriber(list):
    def send_soon(self, frame):
        self.append(json.loads(frame))

    def accepts_chat_from(self, sender):
        return True


def choose_command(table, rng):
    """Return a command that suits this copy of the table, however far behind it is."""
    if rng.random() < 0.1:
        return commands.Chat("hello")
    if not (match := table.running_match):
        return commands.Ready()
    move = rng.choice(list(islice(table.rules.legal_moves(match.state), 20)))
    return commands.Move(match.id, match.ply, str(move))


@pytest.fixture(params=["doudizhu", "gomoku"])
def opened(request):
    users = create_members(3)
    row = open_table(users[0], TableRequest(request.param, turn_seconds=0))
    return row.pk, [build_identity(user) for user in users]


@pytest.fixture
async def tasks():
    yield (tasks := BackgroundTasks())
    await tasks.stop()


async def test_replicas_converge_on_the_log(opened, tasks):
    (table_id, identities), rng, database = opened, random.Random(0), DatabaseExecutor(1)
    pubsub, subscribers = LossyPubSub(rng), [RecordingSubscriber() for _ in identities]
    for identity, subscriber in zip(identities, subscribers, strict=True):
        worker, commits = identity.name, CommitQueue()
        tasks.start(commits.run())
        context = WorkerContext(
            worker_id=worker,
            clock=WorkerClock(worker, print),
            commit_queue=commits,
            database=database,
            engine_pool=None,
            loader=None,
            pubsub=pubsub,
            site_settings=SiteSettings(database, print),
            tasks=tasks,
        )
        pubsub.replicas.append(
            Replica(table_id, await database.run(event_store.load_table, table_id), context)
        )
        await pubsub.replicas[-1].connect(
            ConnectionInfo(worker, identity, worker, False), subscriber
        )

    seen_states = []
    for _ in range(STEPS):
        replica, identity = rng.choice(list(zip(pubsub.replicas, identities, strict=True)))
        command = choose_command(replica.table, rng)
        with suppress(Refusal):
            await replica.submit(
                partial(handle_command, connection_id=identity.name, command=command)
            )
        while pubsub.in_flight and rng.random() < 0.5:
            await pubsub.deliver_one()
        seen_states += [replica.table for replica in pubsub.replicas]
    # What the runtime does every second for a replica that is behind.
    await asyncio.gather(*(replica.receive([]) for replica in pubsub.replicas))

    events = await database.run(event_store.read_events, table_id)
    history = [replay_events(events[:1])]
    for logged in events[1:]:
        history.append(apply_event(history[-1], logged))
    assert all(table == history[table.seq - 1] for table in seen_states)
    assert [replica.table for replica in pubsub.replicas] == [history[-1]] * 3
    for subscriber in subscribers:
        versions = [frame["version"] for frame in subscriber if frame["type"] == "state"]
        assert (versions, versions[-1]) == (sorted(versions), history[-1].version)
        lines = [frame["id"] for frame in subscriber if frame["type"] == "chat"]
        assert lines == [line.seq for line in history[-1].chat]
    assert min(pubsub.outcomes[outcome] for outcome in ("dropped", "repeated", "early")) > 0
    assert history[-1].version > 30
    assert not await database.run(lambda: [f for find in audit.CHECKS.values() for f in find()])
