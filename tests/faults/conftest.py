from contextlib import ExitStack

import pytest

pytest.register_assert_rewrite("tests.faults.harness", "tests.faults.recount")

from tests.faults.harness import TURN_SECONDS, RecordedTable, Traffic  # noqa: E402


@pytest.fixture(params=["sqlite", "postgres"])
def database_url(request):
    return (
        request.getfixturevalue("postgres").create_database() if request.param != "sqlite" else ""
    )


def _open_tables(server):
    def create_guests(count):
        return [server.create_guest() for _ in range(count)]

    total_clock = {"total_seconds": 2 * TURN_SECONDS, "increment_seconds": 1}
    return [
        RecordedTable("doudizhu", create_guests(3), turn_seconds=TURN_SECONDS),
        RecordedTable("gomoku", create_guests(2), turn_seconds=TURN_SECONDS),
        RecordedTable("gomoku", create_guests(2), **total_clock),
        RecordedTable("doudizhu", create_guests(3), races=True, turn_seconds=TURN_SECONDS),
    ]


@pytest.fixture
def start_traffic(start_server, redis):
    """Start a server of each kind on one database, and matches that play on them."""

    def start(database_url="", kinds=("daphne", "uvicorn")):
        shared = {"REDIS_URL": redis.url} | ({"DATABASE_URL": database_url} if database_url else {})
        servers = [start_server("--server", kind, **shared) for kind in kinds]
        traffic = stack.enter_context(Traffic(servers, _open_tables(servers[0])))
        traffic.wait_for_moves()
        return traffic

    with ExitStack() as stack:
        yield start
