"""Each undocumented part of another library that `game.live` relies on."""

import os
from concurrent.futures import BrokenExecutor
from signal import pause

import pytest
from django.db import OperationalError, connection

from game.child_process import EngineProcess, wait_for_job
from game.live.database import SQLITE_LOCK_TIMEOUT, DatabaseExecutor


@pytest.mark.django_db(transaction=True)
async def test_django_connects_with_the_settings_dict_of_each_threads_connection():
    def get_lock_timeout_ms():
        with connection.cursor() as cursor:
            return cursor.execute("PRAGMA busy_timeout").fetchone()[0]

    assert await DatabaseExecutor(1).run(get_lock_timeout_ms) == 1000 * SQLITE_LOCK_TIMEOUT
    assert connection.settings_dict["OPTIONS"]["timeout"] > SQLITE_LOCK_TIMEOUT


@pytest.mark.django_db
def test_django_has_the_drivers_connection_and_wrap_database_errors():
    connection.ensure_connection()
    with pytest.raises(OperationalError), connection.wrap_database_errors:
        connection.connection.execute("SELECT * FROM no_such_table")


async def test_a_process_pool_starts_its_process_through_the_contexts_process_method():
    process = EngineProcess()
    assert await wait_for_job(process.submit(os.getpid), 60) != os.getpid()
    endless_job = process.submit(pause)
    process.kill()
    with pytest.raises(BrokenExecutor):
        await wait_for_job(endless_job, 60)
