"""Workers, Redis and PostgreSQL are killed at random while rated matches are played across workers.

SOAK_FAULTS says how many are killed, and SOAK_SEED picks which, when and for how long.
"""

import os
import random
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.faults import recount
from tests.faults.harness import RecordedTable, Traffic
from tests.support.client import create_member_clients
from tests.support.services import Postgres

FAULTS = int(os.environ.get("SOAK_FAULTS", "12"))
SEED = int(os.environ.get("SOAK_SEED", "0"))
SERVERS = ("daphne", "uvicorn", "daphne")
TICK_SECONDS = 0.125
COMMIT_SECONDS = 0.025
"""About how long after a tick its moves are still being stored and sent."""
LONG_OUTAGE_SECONDS = 6
"""Long enough for a lease to expire, and for the site's clock to stop."""


class Site:
    """Each worker has a port of its own, so that a table's sockets cannot be brought together."""

    def __init__(self, start_server, redis, postgres):
        variables = {
            "DATABASE_URL": postgres.create_database(template="template1"),
            "REDIS_URL": redis.url,
            "TEAHOUSE_RATE_LIMITS": "off",
        }
        self.workers = [start_server("--server", kind, **variables) for kind in SERVERS]
        self.services = {"postgres": postgres, "redis": redis}
        self.parts = self.services | {f"worker {n}": each for n, each in enumerate(self.workers)}

    def restart(self, names):
        """Start the services first, as a worker does not start without them."""
        with ThreadPoolExecutor() as pool:
            for group in (names & self.services.keys(), names - self.services.keys()):
                list(pool.map(lambda name: self.parts[name].start(), group))


def open_tables(users):
    """Players sit at several tables, so that two workers may settle for one of them at once."""
    a, b, c, d, e, f = users
    return [
        RecordedTable("doudizhu", [a, b, c]),
        RecordedTable("doudizhu", [c, d, e]),
        RecordedTable("gomoku", [a, f]),
        RecordedTable("gomoku", [b, f]),
        RecordedTable("gomoku", [f, a], races=True),
    ]


def plan_outages(names, rng):
    """Yield the names of the parts that are down together, until there have been enough faults."""
    left, unused = FAULTS, []
    while left:
        victims = []
        for _ in range(min(left, rng.choice([1, 1, 2, 2, 3, 4]))):
            # In shuffled rounds, so that even a short run kills each part.
            unused = unused or rng.sample([*names, "postgres"], len(names) + 1)
            if unused[-1] not in victims:
                victims.append(unused.pop())
        left -= len(victims)
        yield victims


@pytest.fixture
def site(durable_postgres, redis, start_server):
    return Site(start_server, redis, durable_postgres)


@pytest.fixture
def durable_postgres():
    with Postgres(fsync=True) as server:
        yield server


@pytest.mark.slow
def test_no_move_or_point_is_lost_whatever_is_killed(site):
    rng, killed = random.Random(SEED), Counter()
    users = create_member_clients(site.workers[0], [f"{recount.NAME_PREFIX}{n}" for n in range(6)])
    with Traffic(site.workers, open_tables(users), TICK_SECONDS, SEED) as traffic:
        wait_for_progress(traffic)
        for victims in plan_outages([*site.parts], rng):
            seconds = LONG_OUTAGE_SECONDS if rng.random() < 0.08 else rng.uniform(0, 0.6)
            print(f"After {killed.total()} faults: {', '.join(victims)} for {seconds:.1f} s")
            for name in victims:
                time.sleep(traffic.seconds_to_tick + rng.uniform(0, COMMIT_SECONDS))
                site.parts[name].kill()
                killed[name] += 1
            time.sleep(seconds)
            site.restart(set(victims))
            wait_for_progress(traffic)
        matches = traffic.finish_and_verify()
    recount.check_ratings_and_leaderboards(users, matches)
    moves = sum(ply > 0 for table in traffic.tables for _match, ply in table.shown)
    print(f"Survived {dict(killed)}, with {moves} moves and {len(matches)} rated matches")


def wait_for_progress(traffic):
    """Fail unless every table plays on across workers, and some match is settled."""
    traffic.wait_until_players_are_spread()
    traffic.wait_for_moves(2)
    traffic.wait_for_match_to_end()
