"""The safeguards around migrating a site that is in use."""

import sqlite3
import stat
import subprocess
import sys
import threading
from contextlib import closing, contextmanager
from pathlib import Path

import psycopg
import pytest

from tests.support.server import MANAGE, ROOT, build_environment, run_command
from tests.upgrades.saved_sites import (
    FIRST_RELEASE,
    unpack,
)

SHELL = [*MANAGE, "shell", "--no-imports", "-c"]
UNDO = [*MANAGE, "migrate", "config", "zero"]


def dump_database(file):
    with closing(sqlite3.connect(file)) as database:
        return [line for line in database.iterdump() if 'INTO "game_worker"' not in line]


def execute_sql(data, sql):
    with closing(sqlite3.connect(data / "teahouse.sqlite3")) as database:
        database.executescript(sql)


@contextmanager
def imitate_old_server(data):
    """Imitate a running server of the first release, by renewing a worker's lease."""
    stopped = threading.Event()

    def renew():
        while not stopped.wait(1):
            execute_sql(data, "UPDATE game_worker SET seen_at = seen_at + 1")

    execute_sql(data, "INSERT INTO game_worker (id, seen_at) VALUES ('old', 0)")
    (thread := threading.Thread(target=renew)).start()
    try:
        yield
    finally:
        stopped.set()
        thread.join()


@pytest.mark.slow
@pytest.mark.parametrize("command", [["serve", "--port", "0"], ["migrate"], ["audit"]])
def test_nothing_migrates_under_an_older_server(tmp_path, command):
    unpack(FIRST_RELEASE, tmp_path)
    before = dump_database(tmp_path / "teahouse.sqlite3")
    with imitate_old_server(tmp_path):
        refused = run_command([*MANAGE, *command], tmp_path)
    assert (refused.returncode, refused.stderr.count("\n")) == (1, 1)
    assert "Stop every server" in refused.stderr
    assert dump_database(tmp_path / "teahouse.sqlite3") == before


@pytest.mark.slow
def test_a_server_on_another_machine_blocks_migrating_until_it_crashes(
    start_server, postgres, tmp_path
):
    shared = {"DATABASE_URL": postgres.create_database()}
    server, elsewhere = start_server(**shared), tmp_path / "elsewhere"
    assert "Stop every server" in run_command(UNDO, elsewhere, **shared).stderr
    assert run_command([*MANAGE, "migrate"], elsewhere, **shared).returncode == 0, (
        "nothing to do is fine"
    )
    server.kill()
    assert "Unapplying config.0001" in run_command(UNDO, elsewhere, **shared).stdout


@pytest.mark.slow
def test_a_private_copy_is_kept_before_migrating_and_only_then(tmp_path):
    unpack(FIRST_RELEASE, tmp_path)
    before = dump_database(tmp_path / "teahouse.sqlite3")
    stderr = run_command([*SHELL, "pass"], tmp_path).stderr
    copy = Path(stderr.partition(" kept in ")[2].splitlines()[0])
    assert dump_database(copy) == before != dump_database(tmp_path / "teahouse.sqlite3")
    assert stat.S_IMODE(copy.stat().st_mode) == 0o600
    assert run_command([*MANAGE, "migrate"], tmp_path).stderr == ""
    assert list(tmp_path.glob("*-before-*")) == [copy]


def test_nothing_is_migrated_if_the_copy_cannot_be_kept(tmp_path):
    unpack(FIRST_RELEASE, tmp_path)
    before = dump_database(tmp_path / "teahouse.sqlite3")
    full_disk = ["sh", "-c", 'ulimit -f 200; exec "$@"', "sh"]
    assert "Nothing was migrated" in run_command([*full_disk, *MANAGE, "migrate"], tmp_path).stderr
    assert dump_database(tmp_path / "teahouse.sqlite3") == before
    assert not list(tmp_path.glob("*-before-*"))


def test_an_older_version_does_not_serve_a_newer_database(tmp_path):
    unpack(FIRST_RELEASE, tmp_path)
    execute_sql(
        tmp_path, "INSERT INTO django_migrations VALUES (999, 'game', '9999_x', '2030-01-01')"
    )
    assert run_command([*SHELL, "pass"], tmp_path).stderr.startswith(
        "A newer Teahouse has migrated"
    )


@pytest.mark.slow
@pytest.mark.parametrize("store", ["sqlite", "postgres"])
def test_waiting_for_another_process_is_announced_and_ends(tmp_path, request, store):
    with_short_timeout = (
        "import config.cli, config.server.migration_lock as lock\n"
        "lock._NOTICE_SECONDS = lock._TIMEOUT_SECONDS = 0.1; config.cli.manage(['migrate'])"
    )
    if store == "postgres":
        url = request.getfixturevalue(store).create_database()
        holder, lock = psycopg.connect(url), f"SELECT pg_advisory_lock({0x7EA0})"
    else:
        url, holder, lock = "", sqlite3.connect(tmp_path / "migration.lock"), "BEGIN EXCLUSIVE"
    with closing(holder):
        holder.execute(lock)
        env = build_environment(tmp_path, DATABASE_URL=url)
        command = [sys.executable, "-c", with_short_timeout]
        result = subprocess.run(command, env=env, cwd=ROOT, capture_output=True, timeout=60)
    notice, error = result.stderr.splitlines()
    assert notice.startswith(b"Waiting for another")
    assert error.startswith(b"Gave up waiting for another")
