"""A long log is loaded once for all callers, without delaying others or holding a lock."""

import asyncio
import threading

import pytest
from django.db import connection

from game.live.runtime import READER_THREADS, Runtime
from game.models import Snapshot
from game.schemas import TableRequest
from game.selectors import build_identity
from game.services import TableChanges, change_table, open_table
from game.storage import event_store, snapshots
from game.tables import events, seating
from tests.support.admin import confirm_admin_action
from tests.support.stored_table import create_members

pytestmark = pytest.mark.django_db(transaction=True)

LONG_LOG = snapshots.MAX_EVENTS_BETWEEN + 100


def open_table_with_chat(count):
    [user] = create_members(1)

    def add_chat(change):
        for _ in range(count):
            change.add(events.ChatPosted(build_identity(user), "hello"))

    row = open_table(user, TableRequest("gomoku"), add_chat)
    Snapshot.objects.all().delete()  # As after an upgrade.
    return row


@pytest.fixture
def tables():
    """Return the ids of enough long tables to fill the reader threads, and of a short one."""
    return [
        open_table_with_chat(LONG_LOG).pk for _ in range(READER_THREADS + 1)
    ], open_table_with_chat(1).pk


@pytest.fixture
async def runtime(tables):
    yield (runtime := Runtime())
    await runtime.stop()


@pytest.fixture
def reads(monkeypatch):
    """Record, for each event that is read, whether that happened inside a transaction."""
    seen = []

    def read(*arguments, read=event_store.read_events):
        logged_events = read(*arguments)
        seen.extend([connection.in_atomic_block] * len(logged_events))
        return logged_events

    monkeypatch.setattr(event_store, "read_events", read)
    return seen


async def test_concurrent_callers_share_one_load(tables, runtime, reads):
    table_id = tables[0][0]
    replicas = await asyncio.gather(*(runtime.get_replica(table_id) for _ in range(3)))
    assert len(set(replicas)) == 1
    assert LONG_LOG < len(reads) < 2 * LONG_LOG
    assert replicas[0].table == await runtime.database.run(event_store.load_table, table_id)


async def test_long_logs_do_not_keep_a_short_one_waiting(tables, runtime, monkeypatch):
    (long_ids, short_id), resume = tables, threading.Event()

    def read(*arguments, read=event_store.read_events):
        logged_events = read(*arguments)
        if logged_events and logged_events[-1].seq >= LONG_LOG:
            resume.wait()
        return logged_events

    monkeypatch.setattr(event_store, "read_events", read)
    long_loads = asyncio.gather(*map(runtime.get_replica, long_ids))
    try:
        await asyncio.sleep(0)
        assert (await asyncio.wait_for(runtime.get_replica(short_id), 30)).table.seq == 2
        assert not long_loads.done()
    finally:
        resume.set()
    assert {replica.table.seq for replica in await long_loads} == {LONG_LOG + 1}


def test_an_admins_close_replays_nothing_inside_its_lock(admin_client, reads):
    confirm_admin_action(admin_client, "close", row := open_table_with_chat(LONG_LOG))
    assert set(reads) == {False}
    assert event_store.load_table(row.pk).closed


def test_a_change_made_to_a_stale_copy_keeps_the_events_stored_since():
    row = open_table_with_chat(1)
    message = events.ChatPosted(event_store.load_table(row.pk).chat[0].identity, "later")
    stale_changes = TableChanges()
    stale_changes.change(row, seating.close_table)
    change_table(row, lambda change: change.add(message))
    stale_changes.save()
    table = event_store.load_table(row.pk)
    assert (table.closed, table.chat[-1].text) == (True, "later")
