"""A snapshot makes loading quick, and never changes what is loaded."""

import gzip
import io
import random
import shutil
from contextlib import suppress
from functools import reduce

import msgspec
import pytest
from django.db.models import F

from accounts.models import User
from accounts.privacy.erasure import erase_users
from config.ops.backups.dump import dump_database
from game.models import Snapshot
from game.records.format import Record
from game.rules import GAMES
from game.rules.options import resolve_options
from game.rules.refusal import Refusal
from game.services import open_practice_table
from game.storage import event_store, snapshots
from game.tables import events, seating
from game.tables.reducer import apply_event, replay_events
from tests.support.erasure import find_db_tables_containing, finish_erasures
from tests.support.random_frames import send_random_frame
from tests.support.server import ROOT
from tests.support.stored_table import StoredTableDriver, create_members
from tests.support.tournament_table import StoredSeriesDriver, open_round

pytestmark = pytest.mark.django_db

NAME = "张三丰"


def replay(driver):
    return replay_events(event_store.read_events(driver.row.pk))


def load_quickly(driver, max_events=0):
    return event_store.load_table(driver.row.pk, max_events)


def add_chat(driver, count):
    identity = next(iter(driver.table.connections.values())).identity
    driver.apply(
        lambda change: [change.add(events.ChatPosted(identity, "hi")) for _ in range(count)]
    )


def open_series(**terms):
    users = create_members(2)
    return StoredSeriesDriver(open_round([[*users, None]], matches=2, **terms)[0], users)


def open_practice(setup):
    [user], options = create_members(1), resolve_options(GAMES["gomoku"].options, {})
    row = open_practice_table(user, Record(1, "gomoku", options, setup, ("a1",)), 0, "easy")
    return StoredSeriesDriver(row, [user])


TABLES = {
    "doudizhu": lambda: StoredTableDriver(create_members(2), "doudizhu", options={"wild": True}),
    "bigtwo": lambda: StoredTableDriver(create_members(3), "bigtwo"),
    "gomoku": lambda: StoredTableDriver(create_members(2), total_seconds=600, increment_seconds=2),
    "wuhu": lambda: StoredTableDriver(create_members(2), "wuhu"),
    "one screen": lambda: StoredTableDriver(create_members(1), one_screen=True, names=("a", "b")),
    "practice": lambda: open_practice({"black": "h8 i9", "white": "h9", "turn": "white"}),
    "series": lambda: open_series(game="bigtwo", options={"players": 3}),
    "duplicate": lambda: open_series(game="doudizhu", duplicate=True),
}


def play_and_compare(driver, rng, steps):
    """Check after each random step that a load equals a replay. Return how many events it saw."""
    expected, first_seq = replay(driver), driver.table.seq
    for _ in range(steps):
        if not driver.table.connections:
            break
        with suppress(Refusal):
            send_random_frame(driver, rng)
        driver.advance_clock(rng.choice([0, 0, 5]))
        if newer := event_store.read_events(driver.row.pk, expected.seq):
            expected = reduce(apply_event, newer, expected)
            limit = 2 if expected.seq > first_seq + 2 and not expected.closed else expected.seq
            assert load_quickly(driver, limit) == expected
    return expected.seq - first_seq


@pytest.fixture
def frequent_snapshots(monkeypatch):
    monkeypatch.setattr(snapshots, "MIN_EVENTS", 0)
    monkeypatch.setattr(snapshots, "MAX_EVENTS_BETWEEN", 3)


@pytest.mark.usefixtures("frequent_snapshots")
@pytest.mark.parametrize("kind", TABLES)
def test_a_snapshot_and_the_later_events_equal_the_whole_log(kind):
    assert play_and_compare(TABLES[kind](), random.Random(kind), steps=80) > 10


@pytest.mark.slow
@pytest.mark.usefixtures("frequent_snapshots")
def test_that_holds_through_long_play_with_take_backs_and_series():
    rng, seen = random.Random(0), set()
    for open_table in [*TABLES.values()] * 3:
        play_and_compare(driver := open_table(), rng, steps=300)
        seen |= {type(logged.event) for logged in driver.log}
    assert seen >= {events.TookBack, events.SeriesEnded, events.SeatsSwapped, events.LeftMatch}


@pytest.fixture
def driver():
    """A table with a long log, whose match has just ended."""
    users = [User.objects.create_user(NAME), *create_members(1)]
    driver = StoredTableDriver(users)
    add_chat(driver, snapshots.MIN_EVENTS)
    driver.move("h8", "h9")
    assert not Snapshot.objects.exists()
    driver.send(users[0].pk, "resign")
    return driver


def test_a_long_log_gets_a_snapshot_when_a_match_ends(driver):
    assert load_quickly(driver) == replay(driver)


def test_a_short_log_gets_none():
    users = create_members(2)
    StoredTableDriver(users).send(users[0].pk, "resign")
    assert not Snapshot.objects.exists()


def test_chat_alone_brings_a_new_snapshot(driver):
    add_chat(driver, snapshots.MAX_EVENTS_BETWEEN)
    assert load_quickly(driver) == replay(driver)


def test_a_closed_table_keeps_none(driver):
    driver.apply(seating.close_table)
    assert not Snapshot.objects.exists()
    assert event_store.load_table(driver.row.pk).closed


@pytest.mark.django_db(transaction=True)
def test_a_backup_leaves_them_out(driver):
    dump_database(file := io.BytesIO())
    assert Snapshot.objects.exists()
    assert snapshots.CODE_HASH.encode() not in (content := gzip.decompress(file.getvalue()))
    assert b"MatchEnded" in content


def replace_moves(data, moves):
    table = msgspec.msgpack.decode(data)
    table["match"]["moves"] = moves
    return msgspec.msgpack.encode(table)


@pytest.mark.parametrize(
    "damage",
    [
        pytest.param(lambda data: {"code_hash": "0" * 64}, id="other code"),
        pytest.param(lambda data: {"seq": F("seq") + 1}, id="ahead of the log"),
        pytest.param(lambda data: {"at": F("at") + 1}, id="of another log"),
        pytest.param(lambda data: {"data": data[:-9]}, id="cut short"),
        pytest.param(lambda data: {"data": msgspec.msgpack.encode({"seq": 1})}, id="other shape"),
        pytest.param(lambda data: {"data": data.replace(b"gomoku", b"gobang")}, id="unknown game"),
        pytest.param(lambda data: {"data": replace_moves(data, ["a1", "a1"])}, id="illegal move"),
    ],
)
def test_a_doubtful_snapshot_is_ignored_and_then_replaced(driver, damage):
    Snapshot.objects.update(**damage(bytes(Snapshot.objects.get().data)))
    assert snapshots.read_snapshot(driver.row.pk) is None
    assert event_store.load_table(driver.row.pk) == replay(driver)
    add_chat(driver, snapshots.MAX_EVENTS_BETWEEN)
    assert load_quickly(driver) == replay(driver)


@pytest.mark.parametrize("path", ["tables/reducer.py", "tables/state.py", "rules/wuhu/rules.py"])
def test_a_change_of_the_code_changes_its_hash(tmp_path, path):
    skipped = shutil.ignore_patterns("__pycache__", "bots")
    copy = shutil.copytree(ROOT / "game", tmp_path / "game", ignore=skipped)
    assert snapshots.hash_source(copy) == snapshots.CODE_HASH
    (copy / path).write_bytes((copy / path).read_bytes() + b"LIMIT = 1\n")
    assert snapshots.hash_source(copy) != snapshots.CODE_HASH


def test_a_set_up_that_cannot_be_encoded_does_not_fail_the_change():
    driver = StoredTableDriver(create_members(1), "doudizhu")
    setup = {**driver.table.match.setup, "note": 10**30}
    driver.apply(lambda change: change.add(events.MatchStarted("0" * 32, setup)))
    add_chat(driver, snapshots.MAX_EVENTS_BETWEEN)
    assert not Snapshot.objects.exists()
    assert event_store.load_table(driver.row.pk).match.setup["note"] == 10**30


def delete_account():
    erase_users(User.objects.filter(username=NAME))
    finish_erasures()


def test_a_deleted_name_goes_and_a_stale_replica_cannot_bring_it_back(driver):
    assert "game_snapshot" in find_db_tables_containing(NAME)
    stale = driver.change(lambda change: change.add(events.MatchEnded((0, 0), "next")))
    delete_account()
    assert event_store.commit_changes([stale]) == [False]
    assert find_db_tables_containing(NAME) == set()
    driver.table = event_store.catch_up_table(driver.row.pk, driver.table)
    add_chat(driver, snapshots.MAX_EVENTS_BETWEEN)
    assert load_quickly(driver) == replay(driver)
    assert find_db_tables_containing(NAME) == set()


def test_a_name_deleted_during_a_load_is_not_loaded(driver, monkeypatch):
    def read_then_delete(table_id, read=snapshots.read_snapshot):
        table = read(table_id)
        monkeypatch.undo()
        delete_account()
        return table

    monkeypatch.setattr(snapshots, "read_snapshot", read_then_delete)
    assert NAME in repr(driver.table)
    assert NAME not in repr(event_store.load_table(driver.row.pk))
