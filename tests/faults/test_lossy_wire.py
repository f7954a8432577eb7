"""Real replicas on one database, joined by a wire that drops, repeats and reorders."""

import asyncio
import json
import random
from collections import Counter
from contextlib import suppress
from functools import partial
from itertools import islice

import pytest

from game.live.clock import Clock
from game.live.commit_queue import CommitQueue
from game.live.context import WorkerContext
from game.live.database import DatabaseExecutor
from game.live.replica import Replica
from game.live.site_settings import Bulletin
from game.live.tasks import Tasks
from game.rules.refusal import Refusal
from game.schemas import TableRequest
from game.storage import audit, event_store
from game.storage.opening import build_identity, open_table
from game.tables import commands
from game.tables.dispatch import handle_command
from game.tables.reducer import apply_event, replay_events
from game.tables.state import ConnectionInfo
from tests.support.stored_table import create_members

pytestmark = pytest.mark.django_db(transaction=True)

STEPS = 400


class LossyWire:
    def __init__(self, dice):
        self.dice, self.replicas, self.in_flight, self.fates = dice, [], [], Counter()

    def publish(self, table_id, entries):
        self.in_flight += [(replica, entries) for replica in self.replicas]

    async def deliver_one(self):
        replica, entries = message = self.in_flight.pop(self.dice.randrange(len(self.in_flight)))
        fate = self.dice.choice(["dropped", "repeated", "delivered", "delivered"])
        self.fates[fate] += 1
        if fate == "repeated":
            self.in_flight.append(message)
        if fate != "dropped":
            self.fates["early"] += entries[0].seq > replica.table.seq + 1
            await replica.hear(entries)
            assert replica.table.seq >= entries[-1].seq


class Screen(list):
    def show(self, frame):
        self.append(json.loads(frame))

    def hears(self, speaker):
        return True


def command_for(table, dice):
    """What a player would send who believes this replica, however far behind it is."""
    if dice.random() < 0.1:
        return commands.Chat("hello")
    if not (match := table.running_match):
        return commands.Ready()
    move = dice.choice(list(islice(table.rules.legal_moves(match.state), 20)))
    return commands.Move(match.id, match.ply, str(move))


@pytest.fixture(params=["doudizhu", "gomoku"])
def opened(request):
    users = create_members(3)
    row = open_table(users[0], TableRequest(request.param, turn_seconds=0))
    return row.pk, [build_identity(user) for user in users]


@pytest.fixture
async def tasks():
    yield (tasks := Tasks())
    await tasks.stop()


async def test_replicas_converge_on_the_log(opened, tasks):
    (table_id, people), dice, database = opened, random.Random(0), DatabaseExecutor(1)
    wire, screens = LossyWire(dice), [Screen() for _ in people]
    for who, screen in zip(people, screens, strict=True):
        worker, commits = who.name, CommitQueue()
        tasks.start(commits.run())
        bulletin, clock = Bulletin(database, print), Clock(worker, print)
        services = WorkerContext(
            worker, bulletin, clock, commits, database, None, tasks, None, wire
        )
        wire.replicas.append(
            Replica(table_id, await database.run(event_store.load_table, table_id), services)
        )
        await wire.replicas[-1].join(ConnectionInfo(worker, who, worker, False), screen)

    held = []
    for _ in range(STEPS):
        replica, who = dice.choice(list(zip(wire.replicas, people, strict=True)))
        command = command_for(replica.table, dice)
        with suppress(Refusal):
            await replica.submit(partial(handle_command, connection_id=who.name, command=command))
        while wire.in_flight and dice.random() < 0.5:
            await wire.deliver_one()
        held += [replica.table for replica in wire.replicas]
    # What the hub does every second for a replica that is behind.
    await asyncio.gather(*(replica.hear([]) for replica in wire.replicas))

    entries = await database.run(event_store.read_events, table_id)
    history = [replay_events(entries[:1])]
    for entry in entries[1:]:
        history.append(apply_event(history[-1], entry))
    assert all(table == history[table.seq - 1] for table in held)
    assert [replica.table for replica in wire.replicas] == [history[-1]] * 3
    for screen in screens:
        versions = [frame["version"] for frame in screen if frame["type"] == "state"]
        assert (versions, versions[-1]) == (sorted(versions), history[-1].version)
        lines = [frame["id"] for frame in screen if frame["type"] == "chat"]
        assert lines == [line.seq for line in history[-1].chat]
    assert min(wire.fates[fate] for fate in ("dropped", "repeated", "early")) > 0
    assert history[-1].version > 30
    assert not await database.run(lambda: [f for find in audit.CHECKS.values() for f in find()])
