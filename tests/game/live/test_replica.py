"""Failures that a real server cannot be made to have on cue."""

import asyncio
from functools import partial

import pytest
from django.db import IntegrityError, OperationalError

from accounts.models import User
from game.live.commit_queue import CommitQueue
from game.live.runtime import Runtime
from game.rules.refusal import Refusal
from game.schemas import TableRequest
from game.storage import event_store
from game.storage.limits import get_default_table_limits
from game.storage.opening import build_identity, open_table
from game.tables import chat
from game.tables.change import PendingChange
from game.tables.state import ConnectionInfo

pytestmark = pytest.mark.django_db(transaction=True)


class Ear(list):
    show = dismiss = list.append

    def hears(self, speaker):
        return True


@pytest.fixture
def rows():
    user = User.objects.create_user("north")
    return user, [open_table(user, TableRequest("doudizhu")) for _ in range(2)]


@pytest.fixture
async def tables(rows):
    runtime, (user, opened), joined = Runtime(), rows, []
    for row in opened:
        replica, ear = await runtime.replica(row.pk), Ear()
        connection = ConnectionInfo(row.code, build_identity(user), runtime.services.worker, False)
        await replica.join(connection, ear)
        ear.clear()
        joined.append(
            (replica, ear, partial(chat.post_message, connection=connection, text="hello"))
        )
    yield joined
    await runtime.stop()


async def test_what_was_not_stored_is_not_shown(tables, monkeypatch):
    def fail(changes, lock_timeout):
        raise OperationalError("disk full")

    replica, ear, say = tables[0]
    monkeypatch.setattr(event_store, "commit_changes", fail)
    with pytest.raises(Refusal, match="cannot reach its database"):
        await replica.submit(say)
    assert (ear, replica.table.chat) == ([], ())


async def test_a_commit_whose_answer_was_lost_counts_once(tables, monkeypatch):
    def store_and_fail(changes, lock_timeout, commit=event_store.commit_changes):
        commit(changes)
        raise OperationalError("connection lost")

    replica, ear, say = tables[0]
    monkeypatch.setattr(event_store, "commit_changes", store_and_fail)
    await replica.submit(say)
    assert (len(ear), len(replica.table.chat)) == (1, 1)


async def test_one_faulty_change_does_not_sink_its_batch(tables, monkeypatch):
    (faulty, _, say_there), (sound, _, say_here) = tables
    sizes = []

    def fail_for_one(changes, lock_timeout, commit=event_store.commit_changes):
        sizes.append(len(changes))
        if any(change.table_id == faulty.id for change in changes):
            raise IntegrityError
        return commit(changes)

    monkeypatch.setattr(event_store, "commit_changes", fail_for_one)
    queue, changes = CommitQueue(), []
    for replica, say in ((faulty, say_there), (sound, say_here)):
        changes.append(
            event_store.TableChange(
                replica.id,
                replica.table,
                PendingChange(replica.table, 0, get_default_table_limits()),
            )
        )
        say(changes[-1].change)
    outcomes = asyncio.gather(*map(queue.store, changes), return_exceptions=True)
    running = asyncio.create_task(queue.run())
    first, second = await outcomes
    running.cancel()
    assert (sizes, type(first), second) == ([2, 1, 1], IntegrityError, True)


async def test_a_busy_server_gathers_commands_unless_one_table_has_a_queue(tables, monkeypatch):
    monkeypatch.setattr(CommitQueue, "_pace", lambda queue, batch: 3600)
    replica, ear, say = tables[0]
    queued = [asyncio.create_task(replica.submit(say)) for _ in range(6)]
    await asyncio.wait_for(queued[2], 30)
    await asyncio.sleep(0.2)
    assert len(ear) == 3
    for task in queued:
        task.cancel()
