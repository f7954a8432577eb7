"""Three workers' channels on a real Redis."""

import asyncio

import pytest

from game.live.pubsub import PubSub
from game.live.tasks import BackgroundTasks
from game.tables.events import LoggedEvent, Moved

MOVES = [[LoggedEvent(seq, 0.1 * seq, Moved("h8"))] for seq in range(4)]


class Worker:
    def __init__(self, name):
        self.received = asyncio.Queue()
        self.pubsub = PubSub(name, lambda *message: self.received.put_nowait(message))

    async def take(self, count):
        return [await asyncio.wait_for(self.received.get(), 30) for _ in range(count)]


@pytest.fixture
async def workers(redis, settings):
    backend = "channels_redis.pubsub.RedisPubSubChannelLayer"
    settings.CHANNEL_LAYERS = {"default": {"BACKEND": backend, "CONFIG": {"hosts": [redis.url]}}}
    tasks, started = BackgroundTasks(), [Worker(name) for name in "abc"]
    for worker in started:
        tasks.start(worker.pubsub.run())
        worker.pubsub.subscribe(1)
        assert await worker.take(1) == [(1, [])]
    with redis.client() as client:  # The layer does not wait for Redis to confirm a subscription.
        while len(client.pubsub_channels("*group*")) < 4:  # noqa: ASYNC110
            await asyncio.sleep(0.01)
    yield started
    await tasks.stop()
    await started[0].pubsub._layer.flush()


async def test_one_tables_events_reach_its_whole_group_but_for_the_sender(workers):
    a, b, c = workers
    a.pubsub.publish(1, MOVES[0], ["b"])
    assert await b.take(1) == await c.take(1) == [(1, MOVES[0])]
    b.pubsub.publish(1, [])
    assert await a.take(1) == [(1, [])]


async def test_a_batch_is_one_message_for_each_worker_with_only_its_tables(workers, redis):
    a, b, c = workers
    for table, recipients in enumerate(["b", "bc", "c", "b"]):
        a.pubsub.publish(table, MOVES[table], list(recipients))
    assert await b.take(3) == [(table, MOVES[table]) for table in (0, 1, 3)]
    assert await c.take(2) == [(table, MOVES[table]) for table in (1, 2)]
    with redis.client() as client:
        assert client.info("commandstats")["cmdstat_publish"]["calls"] == 2
