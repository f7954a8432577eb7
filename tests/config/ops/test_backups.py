import gzip
import io
import json
import random
import shutil
import sqlite3
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing
from functools import partial
from types import SimpleNamespace

import psycopg
import pytest
from django.apps import apps

from config.environment import SetupError
from config.ops.backups import archive
from tests.support.client import choose_random_move, play_match, seat_three_guests, start_match
from tests.support.server import MANAGE, ROOT, Server, build_environment, run_command

RANDOM_MOVE = partial(choose_random_move, rng=random.Random(0))
NO_RATE_LIMITS = {"TEAHOUSE_RATE_LIMITS": "off"}
AWKWARD_ROWS_SQL = """
INSERT INTO accounts_photo (key, user_id, picture) VALUES ('p', 1, x'00ff10');
UPDATE accounts_user SET motto = '茶 "\\ %s 🀄', date_joined = '2026-01-02 03:04:05.678901';
UPDATE sqlite_sequence SET seq = 700 WHERE name = 'accounts_user';
"""
RUN_COMMANDS_SCRIPT = """
import json, sys
sys.path.insert(0, sys.argv[1])
from config.cli import manage
for arguments in json.loads(sys.argv[2]):
    try:
        manage(arguments)
        print("done", file=sys.stderr)
    except SystemExit as end:
        print(end.code, file=sys.stderr)
"""


def run_commands(data, *lines, **variables):
    """Run several commands in one process, to save time. Return the lines of stderr."""
    arguments = json.dumps([[str(word) for word in line] for line in lines])
    result = run_command(
        [sys.executable, "-c", RUN_COMMANDS_SCRIPT, ROOT, arguments], data, **variables
    )
    assert result.returncode == 0, result.stderr
    return result.stderr.splitlines()


def read_lines(backup):
    return [json.loads(line) for line in gzip.decompress(backup.read_bytes()).splitlines()]


def read_tables(backup):
    """Return each table's rows and last id. Leases are left out, as they are not restored."""
    tables = {}
    for line in read_lines(backup)[1:-1]:
        if isinstance(line, dict):
            rows = tables[line["table"]] = [line["last_id"]]
            columns = line["columns"]
        else:
            rows.append(json.dumps(dict(zip(columns, line, strict=True)), sort_keys=True))
    return {name: set(rows) for name, rows in tables.items() if name != "game_worker"}


@pytest.fixture(scope="module")
def source_site(make_data_folder):
    """A stopped SQLite site and its backup, with one match settled and another in play."""
    data = make_data_folder()
    with Server(data, **NO_RATE_LIMITS) as server:
        code, guests, sockets = seat_three_guests(server, turn_seconds=0)
        for plies in (1000, 4):
            start_match(sockets)
            play_match(sockets, lambda view: "bid 3", plies=1)
            play_match(sockets, RANDOM_MOVE, plies)
        with closing(sqlite3.connect(data / "teahouse.sqlite3", timeout=10)) as database:
            database.executescript(AWKWARD_ROWS_SQL)
            database.execute("BEGIN IMMEDIATE")  # A backup that waited for writers would fail.
            server.run("backup", data / "site.gz")
        refused = run_command([*MANAGE, "restore", "--replace", data / "site.gz"], data)
    matches = [socket.match for socket in sockets]
    return SimpleNamespace(
        data=data, backup=data / "site.gz", refused=refused, code=code, guests=guests, seen=matches
    )


@pytest.mark.slow
def test_a_backup_is_private_and_holds_every_model(source_site):
    assert stat.S_IMODE(source_site.backup.stat().st_mode) == 0o600
    models = apps.get_models(include_auto_created=True)
    assert {*read_tables(source_site.backup), "game_worker"} == {m._meta.db_table for m in models}


def test_restoring_under_a_running_server_is_refused(source_site):
    assert source_site.refused.returncode == 1
    assert source_site.refused.stderr.startswith("A server is using this database.")


@pytest.mark.slow
def test_a_site_moves_to_postgresql_and_its_match_is_finished_there(
    source_site, postgres, tmp_path
):
    env = {"DATABASE_URL": postgres.create_database(template="template1")}
    data, copy = tmp_path / "new", tmp_path / "copy.gz"
    messages = run_commands(data, ["restore", source_site.backup], ["backup", copy], **env)
    assert messages[0] == messages[-1] == "done"
    assert read_tables(copy) == read_tables(source_site.backup)
    assert (data / "secret_key").read_text() == (source_site.data / "secret_key").read_text()

    with Server(data, **env, **NO_RATE_LIMITS) as server, ThreadPoolExecutor() as pool:
        for guest in source_site.guests:
            guest.server = server
        sockets = [guest.join(source_site.code) for guest in source_site.guests]
        assert [s.match["view"] for s in sockets] == [match["view"] for match in source_site.seen]
        match = play_match(sockets, RANDOM_MOVE)
        for guest, score in zip(source_site.guests, match["scores"], strict=True):
            paid = [entry["amount"] for entry in guest.ledger() if entry["reason"] == "match"]
            assert (len(paid), paid[0]) == (2, 10 * score)
        assert server.create_guest().open_table()
        with psycopg.connect(env["DATABASE_URL"]) as database:
            assert database.execute("SELECT max(id) FROM accounts_user").fetchone() == (701,)

        # A new guest has rows in several tables, so only a consistent snapshot passes the audit.
        live = tmp_path / "live.gz"
        messages = pool.submit(
            run_commands, data, ["audit"], ["restore", "--replace", copy], ["backup", live], **env
        )
        while not messages.done():
            server.create_guest()
            wait([messages], timeout=0.02)
        assert messages.result()[0] == messages.result()[-1] == "done"
        assert messages.result()[1].startswith("A server is using")
    assert run_commands(tmp_path / "back", ["restore", live], ["audit"]) == ["done", "done"]


def build_archive(*lines):
    return gzip.compress("".join(json.dumps(line) + "\n" for line in lines).encode())


def test_a_truncated_or_damaged_file_is_detected(source_site):
    good, (header, *body, footer) = source_site.backup.read_bytes(), read_lines(source_site.backup)
    assert len(list(archive.read_archive(io.BytesIO(good))[1])) == len(body)
    for content, expected in [
        (b"", "not a backup"),
        (b"SQLite format 3\0" * 9, "not a backup"),
        (gzip.decompress(good), "not a backup"),
        (gzip.compress(b"[" * 100_000), "not a backup"),
        (build_archive({**header, "format": 2}), "newer Teahouse"),
        (good[:-300], "cut short"),
        (good[:-6] + bytes([good[-6] ^ 1]) + good[-5:], "garbled"),
        (good + good, "missing or added"),
        (build_archive(header, *body), "missing or added"),
        (build_archive(header, *body, [], footer), "missing or added"),
    ]:
        with pytest.raises(SetupError, match=expected):
            list(archive.read_archive(io.BytesIO(content))[1])


def generate_bad_archives(good):
    """Yield each bad file's content, and part of the error that it should cause."""
    header, *body, footer = read_lines(good)
    at = 1 + next(i for i, line in enumerate(body) if "'accounts_user'" in repr(line))
    before, user, after = body[:at], body[at], body[at + 1 :]
    yield (
        build_archive({**header, "migrations": [["game", "9999_later"]]}, *body, footer),
        "newer Teahouse",
    )
    yield (
        build_archive(header, *before, *after, {**footer, "rows": footer["rows"] - 1}),
        "contradict",
    )
    yield build_archive(header, *before, ["hunter2", *user[1:]], *after, footer), "accounts_user"


@pytest.mark.slow
@pytest.mark.parametrize("vendor", ["sqlite", "postgres"])
def test_a_refused_restore_or_backup_changes_nothing(source_site, request, tmp_path, vendor):
    url = request.getfixturevalue("postgres").create_database() if vendor == "postgres" else ""
    data, copy = tmp_path / "data", tmp_path / "copy.gz"
    steps = [
        (["restore", source_site.backup], "done"),
        (["restore", source_site.backup], "add --replace"),
        (["restore", "--replace", tmp_path / "nothing"], "No such file"),
        (["backup", source_site.backup], "exists already"),
        (["backup", tmp_path / "nowhere" / "copy.gz"], "Cannot write"),
    ]
    for index, (content, expected) in enumerate(generate_bad_archives(source_site.backup)):
        (tmp_path / f"{index}.gz").write_bytes(content)
        steps.append((["restore", "--replace", tmp_path / f"{index}.gz"], expected))
    messages = run_commands(data, *(line for line, _ in steps), ["backup", copy], DATABASE_URL=url)
    for (_, expected), answer in zip(steps, messages[:-2], strict=True):
        assert expected in answer
        assert "hunter2" not in answer
    assert read_tables(copy) == read_tables(source_site.backup)
    assert (data / "secret_key").read_text() == (source_site.data / "secret_key").read_text()
    assert not list(data.glob("*.part"))


@pytest.mark.slow
def test_an_older_versions_backup_replaces_a_site_through_a_pipe(source_site, tmp_path):
    older, data = tmp_path / "older", tmp_path / "data"
    shutil.copytree(source_site.data, data)
    assert run_commands(older, ["migrate", "game", "0001"]) == ["done"]
    backup = subprocess.run(
        [*MANAGE, "backup", "-"], env=build_environment(older), capture_output=True
    )
    restored = subprocess.run(
        [*MANAGE, "restore", "--replace", "-"],
        env=build_environment(data, TEAHOUSE_SECRET_KEY="another"),
        input=backup.stdout,
        capture_output=True,
    )
    assert restored.stdout.startswith(b"Restored"), restored.stderr
    assert b"TEAHOUSE_SECRET_KEY is not the backup's key" in restored.stderr
    assert (data / "secret_key").read_text() == (older / "secret_key").read_text()
    with closing(sqlite3.connect(data / "teahouse.sqlite3")) as database:
        assert database.execute("SELECT stake FROM game_match").fetchall() == []
