"""The lock under which one process at a time starts, migrates or restores."""

import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.db import Error, connection

from config.environment import SetupError
from config.server.banner import print_notice

_ADVISORY_LOCK_KEY = 0x7EA0
_NOTICE_SECONDS = 3
_TIMEOUT_SECONDS = 600
_LOCK_HOLDER = "another Teahouse process that is starting, migrating or restoring this database"


@contextmanager
def migration_lock() -> Iterator[None]:
    """Hold the lock, and turn any database error meanwhile into a SetupError."""
    is_postgres = settings.DATABASES["default"]["ENGINE"].endswith("postgresql")
    try:
        with _postgres_lock() if is_postgres else _sqlite_lock() as acquire:
            if not _acquire_within(acquire, _NOTICE_SECONDS):
                print_notice(f"Waiting for {_LOCK_HOLDER} ...")
                if not _acquire_within(acquire, _TIMEOUT_SECONDS):
                    raise SetupError(f"Gave up waiting for {_LOCK_HOLDER}. If it hangs, end it.")
            yield
    except (Error, sqlite3.Error) as error:
        raise database_setup_error(error) from None


def _acquire_within(acquire: Callable[[], bool], seconds: float) -> bool:
    deadline = time.monotonic() + seconds
    while not acquire():
        if time.monotonic() > deadline:
            return False
        time.sleep(0.05)
    return True


@contextmanager
def _postgres_lock() -> Iterator[Callable[[], bool]]:
    try:
        import psycopg
    except ImportError:
        raise SetupError("PostgreSQL needs Teahouse's [postgres] extra. Install that.") from None
    try:
        # Connect directly: the pool would report only a timeout, and not its cause.
        with psycopg.connect(**connection.get_connection_params(), autocommit=True) as session:
            query = "SELECT pg_try_advisory_lock(%s)"
            yield lambda: session.execute(query, [_ADVISORY_LOCK_KEY]).fetchone() == (True,)
    except (psycopg.Error, ImproperlyConfigured) as error:
        raise database_setup_error(error) from None


@contextmanager
def _sqlite_lock() -> Iterator[Callable[[], bool]]:
    """Use an empty SQLite file as a lock. It works on every system, and a crash releases it."""

    def acquire() -> bool:
        try:
            lock.execute("BEGIN EXCLUSIVE")
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
                return False
            raise
        return True

    with closing(sqlite3.connect(settings.TEAHOUSE_DATA / "migration.lock", timeout=0)) as lock:
        yield acquire


def database_setup_error(error: Exception) -> SetupError:
    database = settings.DATABASES["default"]
    name = f"{database['NAME']} (DATABASE_URL)" if database.get("HOST") else database["NAME"]
    cause = " ".join(str(error).splitlines()[:1])
    return SetupError(f"Cannot use the database {name}: {cause}")
