"""A long log is replayed once for all who wait, beside other work and outside any lock."""

import asyncio
import threading

import pytest
from django.db import connection

from game.live import loader
from game.live.runtime import READING_THREADS, Runtime
from game.schemas import TableRequest
from game.storage import event_store, site_clock
from game.storage.opening import build_identity, open_table
from game.tables import events, seating
from tests.support.admin import confirm_admin_action
from tests.support.stored_table import create_members

pytestmark = pytest.mark.django_db(transaction=True)

LONG = 3 * loader.EVENTS_AT_ONCE


def table_with(lines):
    [user] = create_members(1)

    def chatter(change):
        for _ in range(lines):
            change.add(events.ChatPosted(build_identity(user), "hello"))

    return open_table(user, TableRequest("gomoku"), chatter)


@pytest.fixture
def tables():
    return [table_with(LONG).pk for _ in range(READING_THREADS + 1)], table_with(1).pk


@pytest.fixture
async def runtime(tables):
    yield (runtime := Runtime())
    await runtime.stop()


@pytest.fixture
def reads(monkeypatch):
    """For each event that is read, whether that was inside a transaction."""
    seen = []

    def read(*arguments, read=event_store.read_events):
        entries = read(*arguments)
        seen.extend([connection.in_atomic_block] * len(entries))
        return entries

    monkeypatch.setattr(event_store, "read_events", read)
    return seen


async def test_all_who_wait_share_one_load(tables, runtime, reads):
    table_id = tables[0][0]
    replicas = await asyncio.gather(*(runtime.replica(table_id) for _ in range(3)))
    assert len(set(replicas)) == 1
    assert LONG < len(reads) < 2 * LONG
    assert replicas[0].table == await runtime.services.database.run(
        event_store.load_table, table_id
    )


async def test_long_logs_do_not_keep_a_short_one_waiting(tables, runtime, monkeypatch):
    (long_ids, short_id), go_on = tables, threading.Event()

    def read(*arguments, read=event_store.read_events):
        entries = read(*arguments)
        if entries and entries[-1].seq >= LONG:
            go_on.wait()
        return entries

    monkeypatch.setattr(event_store, "read_events", read)
    long_loads = asyncio.gather(*map(runtime.replica, long_ids))
    try:
        await asyncio.sleep(0)
        assert (await asyncio.wait_for(runtime.replica(short_id), 30)).table.seq == 2
        assert not long_loads.done()
    finally:
        go_on.set()
    assert {replica.table.seq for replica in await long_loads} == {LONG + 1}


def test_an_admins_close_replays_nothing_inside_its_lock(admin_client, reads):
    confirm_admin_action(admin_client, "close", row := table_with(LONG))
    assert set(reads) == {False}
    assert event_store.load_table(row.pk).closed


def test_acting_on_a_table_that_has_moved_on_keeps_what_happened_meanwhile():
    row = table_with(1)
    stale = event_store.load_table(row.pk)
    line = events.ChatPosted(stale.chat[0].identity, "later")
    event_store.apply_action(row.pk, lambda change: change.add(line), site_clock.heartbeat())
    table = event_store.apply_action(row.pk, seating.close_table, site_clock.heartbeat(), stale)
    assert (table.closed, table.chat[-1].text) == (True, "later")
    assert event_store.load_table(row.pk) == table
