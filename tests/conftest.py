import fcntl
import shutil
from contextlib import ExitStack
from importlib import import_module
from pathlib import Path

import pytest

from game import bots
from tests.support import services
from tests.support.server import MANAGE, Server, run_command


def pytest_addoption(parser):
    parser.addoption("--all", action="store_true", help="also run the tests marked slow")


def pytest_collection_modifyitems(config, items):
    """Leave out the slow tests, unless `--all` or a path asks for them."""
    if config.getoption("all") or config.args_source == config.ArgsSource.ARGS:
        return
    config.hook.pytest_deselected(items=[item for item in items if item.get_closest_marker("slow")])
    items[:] = [item for item in items if not item.get_closest_marker("slow")]


def pytest_configure(config):
    # rlcard unpacks its data on the first import, and workers that do so together collide.
    if not hasattr(config, "workerinput"):
        import_module("rlcard.games.doudizhu")


@pytest.fixture(scope="session")
def empty_database(tmp_path_factory):
    """Copying this saves each server its migrations."""
    data = tmp_path_factory.mktemp("empty")
    assert run_command([*MANAGE, "migrate"], data).returncode == 0
    return data / "teahouse.sqlite3"


@pytest.fixture
def start_server(tmp_path, empty_database):
    """Start servers that share one data folder, and end with the test."""
    data = tmp_path / "data"

    def start(*args, **variables):
        if not data.exists():
            data.mkdir()
            if not variables.keys() & {"DATABASE_URL", "command"}:
                shutil.copy(empty_database, data)
        return stack.enter_context(Server(data, *args, **variables))

    with ExitStack() as stack:
        yield start


@pytest.fixture(scope="session")
def shared_server(tmp_path_factory):
    """One server with the default limits, for tests that do it no harm."""
    with Server(tmp_path_factory.mktemp("site"), TEAHOUSE_COMPUTER_SECONDS="0.02") as server:
        yield server


@pytest.fixture
def redis(tmp_path):
    with services.Redis(tmp_path) as server:
        yield server


@pytest.fixture(scope="session")
def postgres(tmp_path_factory):
    with services.Postgres() as server:
        url = server.create_database(name=server.MIGRATED, template="template1")
        migration = run_command(
            [*MANAGE, "migrate"], tmp_path_factory.mktemp("data"), DATABASE_URL=url
        )
        assert migration.returncode == 0, migration.stderr
        yield server


@pytest.fixture(scope="session")
def engines():
    """Importing an engine compiles it, so tests import them only after this. One worker does it."""
    with Path(__file__).open() as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        bots.load_all_engines()
        import_module("game.bots.engines.wuhu.monte_carlo")
