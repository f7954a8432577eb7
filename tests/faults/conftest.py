from contextlib import ExitStack

import pytest

pytest.register_assert_rewrite("tests.faults.harness")

from tests.faults.harness import Hall  # noqa: E402


@pytest.fixture(params=["sqlite", "postgres"])
def database_url(request):
    return (
        request.getfixturevalue("postgres").create_database() if request.param != "sqlite" else ""
    )


@pytest.fixture
def open_hall(start_server, redis):
    """Start a server of each kind on one database, and get play going."""

    def start(database_url="", kinds=("daphne", "uvicorn")):
        shared = {"REDIS_URL": redis.url} | ({"DATABASE_URL": database_url} if database_url else {})
        hall = stack.enter_context(
            Hall([start_server("--server", kind, **shared) for kind in kinds])
        )
        hall.plays_on()
        return hall

    with ExitStack() as stack:
        yield start
