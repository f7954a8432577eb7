"""Replicas and the commit queue, under failures that a real server cannot have on demand."""

import asyncio
from functools import partial
from types import SimpleNamespace

import pytest
from django.db import IntegrityError, OperationalError
from psycopg.errors import DeadlockDetected

from accounts.models import User
from game.live.commit_queue import MAX_BATCH_SIZE, CommitQueue
from game.live.runtime import Runtime
from game.rules.refusal import Refusal
from game.schemas import TableRequest
from game.selectors import build_identity
from game.services import open_table
from game.storage import event_store
from game.storage.limits import get_default_table_limits
from game.tables import chat
from game.tables.pending_change import PendingChange
from game.tables.state import ConnectionInfo

pytestmark = pytest.mark.django_db(transaction=True)


class RecordingSubscriber(list):
    send_soon = reject = list.append

    def accepts_chat_from(self, sender):
        return True


@pytest.fixture
def rows():
    user = User.objects.create_user("north")
    return user, [open_table(user, TableRequest("doudizhu")) for _ in range(2)]


@pytest.fixture
async def tables(rows):
    """Yield, for two tables, the replica, the frames that it sends, and an action that chats."""
    runtime, (user, opened), joined = Runtime(), rows, []
    for row in opened:
        replica, sent = await runtime.get_replica(row.pk), RecordingSubscriber()
        connection = ConnectionInfo(row.code, build_identity(user), runtime.worker_id, False)
        await replica.connect(connection, sent)
        sent.clear()
        joined.append(
            (replica, sent, partial(chat.post_message, connection=connection, text="hello"))
        )
    yield joined
    await runtime.stop()


async def test_what_was_not_stored_is_not_sent(tables, monkeypatch):
    def fail(changes, lock_timeout):
        raise OperationalError("disk full")

    replica, sent, post_chat = tables[0]
    monkeypatch.setattr(event_store, "commit_changes", fail)
    with pytest.raises(Refusal, match="cannot reach its database"):
        await replica.submit(post_chat)
    assert (sent, replica.table.chat) == ([], ())


async def test_a_commit_whose_reply_was_lost_counts_once(tables, monkeypatch):
    def store_and_fail(changes, lock_timeout, commit=event_store.commit_changes):
        commit(changes)
        raise OperationalError("connection lost")

    replica, sent, post_chat = tables[0]
    monkeypatch.setattr(event_store, "commit_changes", store_and_fail)
    await replica.submit(post_chat)
    assert (len(sent), len(replica.table.chat)) == (1, 1)


async def test_a_commit_that_deadlocks_twice_is_still_stored(tables, monkeypatch):
    deadlocks = [DeadlockDetected(), DeadlockDetected()]

    def deadlock_at_first(changes, lock_timeout, commit=event_store.commit_changes):
        if deadlocks:
            raise OperationalError from deadlocks.pop()
        return commit(changes)

    replica, sent, post_chat = tables[0]
    monkeypatch.setattr(event_store, "commit_changes", deadlock_at_first)
    await replica.submit(post_chat)
    assert (deadlocks, len(sent)) == ([], 1)


async def test_one_faulty_change_does_not_fail_its_batch(tables, monkeypatch):
    (faulty, _, post_at_faulty), (sound, _, post_at_sound) = tables
    sizes = []

    def fail_for_one(changes, lock_timeout, commit=event_store.commit_changes):
        sizes.append(len(changes))
        if any(change.table_id == faulty.id for change in changes):
            raise IntegrityError
        return commit(changes)

    monkeypatch.setattr(event_store, "commit_changes", fail_for_one)
    queue, changes = CommitQueue(), []
    for replica, post_chat in ((faulty, post_at_faulty), (sound, post_at_sound)):
        changes.append(
            event_store.TableChange(
                replica.id,
                replica.table,
                PendingChange(replica.table, 0, get_default_table_limits()),
            )
        )
        post_chat(changes[-1].pending)
    outcomes = asyncio.gather(*map(queue.store, changes), return_exceptions=True)
    running = asyncio.create_task(queue.run())
    first, second = await outcomes
    running.cancel()
    assert (sizes, type(first), second) == ([2, 1, 1], IntegrityError, True)


async def test_a_busy_worker_pauses_between_commits_unless_a_table_has_a_backlog(
    tables, monkeypatch
):
    monkeypatch.setattr(CommitQueue, "_update_interval", lambda queue, batch: 3600)
    replica, sent, post_chat = tables[0]
    queued = [asyncio.create_task(replica.submit(post_chat)) for _ in range(6)]
    await asyncio.wait_for(queued[2], 30)
    # The backlog is short now, so the fourth action waits out the pause.
    finished, _ = await asyncio.wait(queued[3:], timeout=0.2)
    assert not finished
    assert len(sent) == 3
    for task in queued:
        task.cancel()


async def test_a_flood_of_changes_is_stored_in_bounded_transactions(monkeypatch):
    sizes = []

    def commit(changes, lock_timeout):
        sizes.append(len(changes))
        return [False] * len(changes)

    monkeypatch.setattr(event_store, "commit_changes", commit)
    queue, change = CommitQueue(), SimpleNamespace(table_id=1)
    outcomes = asyncio.gather(*(queue.store(change) for _ in range(2 * MAX_BATCH_SIZE + 1)))
    running = asyncio.create_task(queue.run())
    await outcomes
    running.cancel()
    assert sizes == [MAX_BATCH_SIZE, MAX_BATCH_SIZE, 1]
