"""Workers that are killed or that race, and Redis coming and going."""

import time

import pytest

from tests.faults.harness import LONGER_THAN_A_TURN
from tests.support.services import wait_until


@pytest.mark.slow
def test_workers_race_lose_redis_and_are_killed(open_hall, database_url, redis):
    hall = open_hall(database_url)
    _stop_restart_and_flush(redis, hall)
    wait_until(lambda: len(_races(hall.tables[-1])) > 3)
    _kill_one_worker_and_then_all(hall)
    hall.finish()


def _races(table):
    """Return the plies for which different moves went to different workers."""
    return [ply for ply, tried in list(table.sent.items()) if len(set(tried.values())) > 1]


def _kill_one_worker_and_then_all(hall):
    victim, survivor = hall.servers
    hall.may_connect.clear()
    victim.kill()
    time.sleep(LONGER_THAN_A_TURN)
    hall.may_connect.set()
    hall.plays_on()

    survivor.kill()
    time.sleep(LONGER_THAN_A_TURN)
    victim.start()
    hall.plays_on()


def _stop_restart_and_flush(redis, hall):
    redis.stop()
    hall.plays_on()

    redis.start()
    with redis.client() as client:
        _carries_every_table(client, hall)
        client.flushall()
        client.client_kill_filter(_type="pubsub")
        hall.plays_on()
        _carries_every_table(client, hall)


def _carries_every_table(client, hall):
    def listeners():
        return [count for _, count in client.pubsub_numsub(*client.pubsub_channels("*table*"))]

    wait_until(lambda: listeners() == [len(hall.servers)] * len(hall.tables))
    with client.pubsub(ignore_subscribe_messages=True) as wire:
        wire.psubscribe("*table*")
        wait_until(lambda: b"Moved" in (wire.get_message() or {"data": b""})["data"])
