import gzip
import io
import json
import random
import shutil
import sqlite3
import stat
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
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

ANYHOW = partial(choose_random_move, random=random.Random(0))
UNLIMITED = {"TEAHOUSE_RATE_LIMITS": "off"}
ODD_ROWS = """
INSERT INTO accounts_photo (key, user_id, picture) VALUES ('p', 1, x'00ff10');
UPDATE accounts_user SET motto = '茶 "\\ %s 🀄', date_joined = '2026-01-02 03:04:05.678901';
UPDATE sqlite_sequence SET seq = 700 WHERE name = 'accounts_user';
"""
IN_ONE_PROCESS = """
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


def commands(data, *lines, **variables):
    """Run several, to save their start-ups, and return what each says on stderr."""
    arguments = json.dumps([[str(word) for word in line] for line in lines])
    result = run_command([sys.executable, "-c", IN_ONE_PROCESS, ROOT, arguments], data, **variables)
    assert result.returncode == 0, result.stderr
    return result.stderr.splitlines()


def lines_of(backup):
    return [json.loads(line) for line in gzip.decompress(backup.read_bytes()).splitlines()]


def contents(backup):
    """Without leases, which are not restored."""
    tables = {}
    for line in lines_of(backup)[1:-1]:
        if isinstance(line, dict):
            rows = tables[line["table"]] = [line["last_id"]]
            columns = line["columns"]
        else:
            rows.append(json.dumps(dict(zip(columns, line, strict=True)), sort_keys=True))
    return {name: set(rows) for name, rows in tables.items() if name != "game_worker"}


@pytest.fixture(scope="module")
def old_site(tmp_path_factory, empty_database):
    """On SQLite, with one match settled and another in play. It has been stopped."""
    data = tmp_path_factory.mktemp("old")
    shutil.copy(empty_database, data)
    with Server(data, **UNLIMITED) as server:
        code, guests, sockets = seat_three_guests(server, turn_seconds=0)
        for plies in (1000, 4):
            start_match(sockets)
            play_match(sockets, lambda view: "bid 3", plies=1)
            play_match(sockets, ANYHOW, plies)
        with closing(sqlite3.connect(data / "teahouse.sqlite3", timeout=10)) as database:
            database.executescript(ODD_ROWS)
            database.execute("BEGIN IMMEDIATE")  # A backup that waited for writers would fail.
            server.run("backup", data / "site.gz")
        refused = run_command([*MANAGE, "restore", "--replace", data / "site.gz"], data)
    matches = [socket.match for socket in sockets]
    return SimpleNamespace(
        data=data, backup=data / "site.gz", refused=refused, code=code, guests=guests, seen=matches
    )


@pytest.mark.slow
def test_a_backup_is_private_and_holds_every_model(old_site):
    assert stat.S_IMODE(old_site.backup.stat().st_mode) == 0o600
    models = apps.get_models(include_auto_created=True)
    assert {*contents(old_site.backup), "game_worker"} == {m._meta.db_table for m in models}


def test_restoring_under_a_running_server_is_refused(old_site):
    assert old_site.refused.returncode == 1
    assert old_site.refused.stderr.startswith("A server is using this database.")


@pytest.mark.slow
def test_a_site_moves_to_postgresql_and_its_match_is_finished_there(old_site, postgres, tmp_path):
    there = {"DATABASE_URL": postgres.create_database(template="template1")}
    data, copy = tmp_path / "new", tmp_path / "copy.gz"
    said = commands(data, ["restore", old_site.backup], ["backup", copy], **there)
    assert said[0] == said[-1] == "done"
    assert contents(copy) == contents(old_site.backup)
    assert (data / "secret_key").read_text() == (old_site.data / "secret_key").read_text()

    with Server(data, **there, **UNLIMITED) as server, ThreadPoolExecutor() as pool:
        for guest in old_site.guests:
            guest.server = server
        sockets = [guest.join(old_site.code) for guest in old_site.guests]
        assert [s.match["view"] for s in sockets] == [match["view"] for match in old_site.seen]
        match = play_match(sockets, ANYHOW)
        for guest, score in zip(old_site.guests, match["scores"], strict=True):
            paid = [entry["amount"] for entry in guest.ledger() if entry["reason"] == "match"]
            assert (len(paid), paid[0]) == (2, 10 * score)
        assert server.create_guest().open_table()
        with psycopg.connect(there["DATABASE_URL"]) as database:
            assert database.execute("SELECT max(id) FROM accounts_user").fetchone() == (701,)

        # Newcomers' rows span several tables, so only a copy of one moment adds up.
        live = tmp_path / "live.gz"
        said = pool.submit(
            commands, data, ["audit"], ["restore", "--replace", copy], ["backup", live], **there
        )
        while not said.done():
            server.create_guest()
            time.sleep(0.02)
        assert said.result()[0] == said.result()[-1] == "done"
        assert said.result()[1].startswith("A server is using")
    assert commands(tmp_path / "back", ["restore", live], ["audit"]) == ["done", "done"]


def pack(*lines):
    return gzip.compress("".join(json.dumps(line) + "\n" for line in lines).encode())


def test_a_file_that_is_not_a_whole_backup_is_told_from_one(old_site):
    good, (heading, *body, end) = old_site.backup.read_bytes(), lines_of(old_site.backup)
    assert len(list(archive.read(io.BytesIO(good))[1])) == len(body)
    for content, words in [
        (b"", "not a backup"),
        (b"SQLite format 3\0" * 9, "not a backup"),
        (gzip.decompress(good), "not a backup"),
        (gzip.compress(b"[" * 100_000), "not a backup"),
        (pack({**heading, "format": 2}), "newer Teahouse"),
        (good[:-300], "cut short"),
        (good[:-6] + bytes([good[-6] ^ 1]) + good[-5:], "garbled"),
        (good + good, "missing or added"),
        (pack(heading, *body), "missing or added"),
        (pack(heading, *body, [], end), "missing or added"),
    ]:
        with pytest.raises(SetupError, match=words):
            list(archive.read(io.BytesIO(content))[1])


def bad_files(good):
    """Yield each file's content, and words of the answer to it."""
    heading, *body, end = lines_of(good)
    at = 1 + next(i for i, line in enumerate(body) if "'accounts_user'" in repr(line))
    before, user, after = body[:at], body[at], body[at + 1 :]
    yield pack({**heading, "migrations": [["game", "9999_later"]]}, *body, end), "newer Teahouse"
    yield pack(heading, *before, *after, {**end, "rows": end["rows"] - 1}), "contradict"
    yield pack(heading, *before, ["hunter2", *user[1:]], *after, end), "accounts_user"


@pytest.mark.slow
@pytest.mark.parametrize("store", ["sqlite", "postgres"])
def test_nothing_is_lost_to_a_bad_file_or_without_asking(old_site, request, tmp_path, store):
    url = request.getfixturevalue("postgres").create_database() if store == "postgres" else ""
    data, copy = tmp_path / "data", tmp_path / "copy.gz"
    steps = [
        (["restore", old_site.backup], "done"),
        (["restore", old_site.backup], "add --replace"),
        (["restore", "--replace", tmp_path / "nothing"], "No such file"),
        (["backup", old_site.backup], "exists already"),
        (["backup", tmp_path / "nowhere" / "copy.gz"], "Cannot write"),
    ]
    for index, (content, words) in enumerate(bad_files(old_site.backup)):
        (tmp_path / f"{index}.gz").write_bytes(content)
        steps.append((["restore", "--replace", tmp_path / f"{index}.gz"], words))
    said = commands(data, *(line for line, _ in steps), ["backup", copy], DATABASE_URL=url)
    for (_, words), answer in zip(steps, said[:-2], strict=True):
        assert words in answer
        assert "hunter2" not in answer
    assert contents(copy) == contents(old_site.backup)
    assert (data / "secret_key").read_text() == (old_site.data / "secret_key").read_text()
    assert not list(data.glob("*.part"))


@pytest.mark.slow
def test_an_older_versions_backup_replaces_a_site_through_a_pipe(old_site, tmp_path):
    older, data = tmp_path / "older", tmp_path / "data"
    shutil.copytree(old_site.data, data)
    assert commands(older, ["migrate", "game", "0001"]) == ["done"]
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
