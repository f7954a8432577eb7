"""Workers that are killed or that race, and a Redis that stops and restarts."""

import time

import pytest

from tests.faults.harness import OUTAGE_SECONDS
from tests.support.services import wait_until


@pytest.mark.slow
def test_workers_race_lose_redis_and_are_killed(start_traffic, database_url, redis):
    traffic = start_traffic(database_url)
    _stop_restart_and_flush_redis(redis, traffic)
    wait_until(lambda: len(_get_raced_plies(traffic.tables[-1])) > 3)
    _kill_one_worker_and_then_all(traffic)
    traffic.finish_and_verify()


def _get_raced_plies(table):
    """Return the plies for which different moves went to different workers."""
    return [ply for ply, tried in list(table.sent.items()) if len(set(tried.values())) > 1]


def _kill_one_worker_and_then_all(traffic):
    victim, survivor = traffic.servers
    traffic.may_connect.clear()
    victim.kill()
    time.sleep(OUTAGE_SECONDS)
    traffic.may_connect.set()
    traffic.wait_for_moves()

    survivor.kill()
    time.sleep(OUTAGE_SECONDS)
    victim.start()
    traffic.wait_for_moves()


def _stop_restart_and_flush_redis(redis, traffic):
    redis.stop()
    traffic.wait_for_moves()

    redis.start()
    with redis.client() as client:
        _wait_until_redis_carries_moves(client, traffic)
        client.flushall()
        client.client_kill_filter(_type="pubsub")
        traffic.wait_for_moves()
        _wait_until_redis_carries_moves(client, traffic)


def _wait_until_redis_carries_moves(client, traffic):
    def count_subscribers():
        return [count for _, count in client.pubsub_numsub(*client.pubsub_channels("*table*"))]

    wait_until(lambda: count_subscribers() == [len(traffic.servers)] * len(traffic.tables))
    with client.pubsub(ignore_subscribe_messages=True) as pubsub:
        pubsub.psubscribe("*table*")
        wait_until(lambda: b"Moved" in (pubsub.get_message() or {"data": b""})["data"])
