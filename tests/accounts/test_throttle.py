import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connection

from accounts.throttle import Throttle
from tests.support.server import MANAGE, run_command

THREADS, LIMIT, ROUNDS = 12, 3, 5


def race():
    """Return how many of the threads got past each of several fresh limits."""
    together = threading.Barrier(THREADS, timeout=60)

    def spend(key):
        connection.ensure_connection()
        together.wait()
        try:
            return Throttle(key, LIMIT, timedelta(hours=1)).try_consume()
        finally:
            connection.close()

    with ThreadPoolExecutor(THREADS) as threads:
        return [sum(threads.map(spend, [f"key {n}"] * THREADS)) for n in range(ROUNDS)]


def test_requests_at_once_do_not_overshoot_on_sqlite(transactional_db):
    assert race() == [LIMIT] * ROUNDS


@pytest.mark.slow
def test_requests_at_once_do_not_overshoot_on_postgresql(postgres, tmp_path):
    code = f"from {__name__} import race; print(race())"
    command = [*MANAGE, "shell", "--no-imports", "-c", code]
    result = run_command(command, tmp_path, DATABASE_URL=postgres.create_database())
    assert result.stdout.strip() == str([LIMIT] * ROUNDS), result.stderr


@pytest.mark.slow
def test_a_crowd_gets_as_many_guests_as_the_limit_allows(start_server):
    server = start_server(TEAHOUSE_ACCOUNTS_PER_HOUR="3")
    with ThreadPoolExecutor(24) as threads:
        answers = threads.map(lambda _: server.request("/api/guests", {})[0], range(24))
    assert sorted(answers) == [201] * 3 + [429] * 21
