from contextlib import ExitStack

import pytest

pytest.register_assert_rewrite("tests.faults.harness")

from tests.faults.harness import Traffic  # noqa: E402


@pytest.fixture(params=["sqlite", "postgres"])
def database_url(request):
    return (
        request.getfixturevalue("postgres").create_database() if request.param != "sqlite" else ""
    )


@pytest.fixture
def start_traffic(start_server, redis):
    """Start a server of each kind on one database, and matches that play on them."""

    def start(database_url="", kinds=("daphne", "uvicorn")):
        shared = {"REDIS_URL": redis.url} | ({"DATABASE_URL": database_url} if database_url else {})
        traffic = stack.enter_context(
            Traffic([start_server("--server", kind, **shared) for kind in kinds])
        )
        traffic.wait_for_moves()
        return traffic

    with ExitStack() as stack:
        yield start
