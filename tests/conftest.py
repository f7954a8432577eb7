import math
import shutil
import sqlite3
from contextlib import ExitStack, closing, contextmanager
from importlib import import_module
from pathlib import Path

import pytest
from django.conf import settings

from accounts import branding
from game import bots
from tests.support import services
from tests.support.server import MANAGE, SERVE_WITH_KNOWN_SECRET, Server, run_command


def pytest_addoption(parser):
    parser.addoption("--all", action="store_true", help="also run the tests marked slow")


def pytest_configure(config):
    # rlcard unpacks its data on the first import, and workers that do so together collide.
    if config.getoption("numprocesses") and not hasattr(config, "workerinput"):
        import_module("rlcard.games.doudizhu")


@pytest.hookimpl(wrapper=True)
def pytest_collection_modifyitems(config, items):
    """Deselect the slow tests unless `--all` or a path asks for them, and order the rest."""
    if not config.getoption("all") and config.args_source != config.ArgsSource.ARGS:
        config.hook.pytest_deselected(items=[i for i in items if i.get_closest_marker("slow")])
        items[:] = [item for item in items if not item.get_closest_marker("slow")]
    yield
    # Compiling the engines is the longest job, so one test that needs them goes first.
    if first := next((item for item in items if "engines" in item.fixturenames), None):
        items.insert(0, items.pop(items.index(first)))


@contextmanager
def file_lock(path):
    """Lock an empty SQLite file, which works on every system, and ends with its process."""
    with closing(sqlite3.connect(path, timeout=3600)) as lock:
        lock.execute("BEGIN EXCLUSIVE")
        yield


def migrate(data, **variables):
    result = run_command([*MANAGE, "migrate"], data, **variables)
    assert result.returncode == 0, result.stderr


@pytest.fixture(autouse=True)
def default_branding(monkeypatch):
    """Start with the default name and logo in the cache, so that no test sees another's."""
    monkeypatch.setattr(branding, "_cached", branding.Branding())
    monkeypatch.setattr(branding, "_expires_at", math.inf)


@pytest.fixture(scope="session")
def run_folder(tmp_path_factory, worker_id):
    """The temporary folder that all pytest workers of this run share."""
    own = tmp_path_factory.getbasetemp()
    return own if worker_id == "master" else own.parent


@pytest.fixture(scope="session")
def empty_database(run_folder, tmp_path_factory):
    """A migrated SQLite file to copy. Migrating takes seconds, so a run does it once."""
    database = run_folder / "teahouse.sqlite3"
    with file_lock(run_folder / "sqlite.lock"):
        if not database.exists():
            migrate(data := tmp_path_factory.mktemp("empty"))
            (data / database.name).rename(database)
    return database


@pytest.fixture(scope="session")
def django_db_modify_db_settings(empty_database):
    """Start pytest-django's database as a copy too."""
    shutil.copy(empty_database, settings.DATABASES["default"]["TEST"]["NAME"])


@pytest.fixture(scope="session")
def django_db_keepdb():
    return True


@pytest.fixture(scope="session")
def make_data_folder(tmp_path_factory, empty_database):
    """A function that returns a new data folder with a migrated database in it."""
    return lambda: Path(shutil.copy(empty_database, tmp_path_factory.mktemp("data"))).parent


@pytest.fixture
def start_server(tmp_path, empty_database):
    """A function that starts a server. A test's servers share one data folder, and end with it."""
    data = tmp_path / "data"

    def start(*options, command=None, **variables):
        if not data.exists():
            data.mkdir()
            # Any other command is an install under test, which must migrate for itself.
            if "DATABASE_URL" not in variables and command in (None, SERVE_WITH_KNOWN_SECRET):
                shutil.copy(empty_database, data)
        return stack.enter_context(Server(data, *options, command=command, **variables))

    with ExitStack() as stack:
        yield start


@pytest.fixture(scope="session")
def shared_server(make_data_folder):
    """One server with the default limits, for tests that neither stop nor reconfigure it."""
    with Server(make_data_folder(), TEAHOUSE_COMPUTER_SECONDS="0.02") as server:
        yield server


@pytest.fixture
def redis(tmp_path):
    with services.Redis(tmp_path) as server:
        yield server


@pytest.fixture(scope="session")
def postgres(run_folder, tmp_path_factory):
    """This worker's own PostgreSQL, as tests stop it. One worker migrates; the others restore."""
    dump = run_folder / "postgres.sql"
    with services.Postgres() as server:
        url = server.create_database(name=server.MIGRATED, template="template1")
        with file_lock(run_folder / "postgres.lock"):
            if dump.exists():
                server.run("psql", "-v", "ON_ERROR_STOP=1", url, stdin=dump.read_bytes())
            else:
                migrate(tmp_path_factory.mktemp("data"), DATABASE_URL=url)
                dump.write_bytes(server.run("pg_dump", url))
        yield server


@pytest.fixture(scope="session")
def engines(run_folder):
    """Compile the engines, in one worker at a time. Importing one compiles it, so ask first."""
    with file_lock(run_folder / "engines.lock"):
        bots.load_all_engines()
        import_module("game.bots.engines.wuhu.monte_carlo")
