"""What `test_parallel_settlement` runs on PostgreSQL. Each thread has a connection of its own."""

import os
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from threading import Event
from unittest.mock import patch

import pytest
from django.core.management import call_command
from django.db import OperationalError, transaction

from accounts import sql
from accounts.bots.services import create_bot
from accounts.models import SiteRules, Skill, Standing, UntalliedMatch
from accounts.ranking import tally
from game.live.database import call_and_release_connection
from game.models import RatingRecount
from game.storage.voiding import rating_recount, recount_queue, services
from tests.support.ranking import assert_equal_to_a_recount, settle
from tests.support.services import wait_until
from tests.support.stored_table import StoredTableDriver, create_members, record_win

_LOCK_TIMEOUT = 0.2


@contextmanager
def uncommitted(function):
    """Call `function` on another connection, and commit only as the block ends."""
    has_run, may_commit = Event(), Event()

    @transaction.atomic
    def run():
        function()
        has_run.set()
        may_commit.wait()

    with ThreadPoolExecutor(1) as thread:
        done = thread.submit(call_and_release_connection, run)
        try:
            wait_until(lambda: has_run.is_set() or done.done())
            yield
        finally:
            may_commit.set()
            done.result()


def check_books():
    tally.tally_matches()
    assert_equal_to_a_recount()
    call_command("audit")


def settle_during_a_tally():
    pair = create_members(2)
    settle(StoredTableDriver(pair))
    with uncommitted(tally.tally_matches):
        settle(StoredTableDriver(pair), lock_timeout=_LOCK_TIMEOUT)
        assert Skill.objects.get(user=pair[0]).matches == 2
    assert UntalliedMatch.objects.count() == 1


def settle_during_another_settlement():
    users = create_members(5)
    slow, apart, sharing = (StoredTableDriver(users[n : n + 2]) for n in (0, 3, 1))
    with uncommitted(partial(settle, slow)):
        settle(apart, lock_timeout=_LOCK_TIMEOUT)
        with pytest.raises(OperationalError, match="lock timeout"):
            settle(sharing, lock_timeout=_LOCK_TIMEOUT)
        # The slow match is first in the queue, but not yet to be seen.
        tally.tally_matches()
        assert Standing.objects.filter(user=users[3]).exists()
    settle(sharing)


def tally_twice_at_once():
    settle(*(StoredTableDriver(create_members(2)) for _ in range(3)))
    with ThreadPoolExecutor(1) as thread, uncommitted(tally.tally_matches):
        second = thread.submit(call_and_release_connection, tally.tally_matches)
        wait_until(lambda: sql.fetch_rows("SELECT 1 FROM pg_locks WHERE NOT granted"))
    second.result()


def recount_during_a_settlement():
    """The slow match starts from a rating that the void changes, and a later match overtakes it."""
    rating_recount.PAUSE_SECONDS = recount_queue.USERS_PER_BATCH = 0
    users = create_members(5)
    voided, slow, apart = (StoredTableDriver(users[n : n + 2]) for n in (0, 1, 3))
    settle(voided)
    with patch.object(recount_queue, "finish_recounts"):
        services.void_matches([voided.match], "agreed", users[0])
    with uncommitted(partial(settle, slow)):
        settle(apart)
        rating_recount.run_batch("gomoku")
        assert RatingRecount.objects.exists()
    recount_queue.finish_recounts(seconds=60)


def weigh_people_and_bots():
    SiteRules.objects.create(full_weight_matches=1)
    north, south = create_members(2)
    knife, cups = create_bot(north, "Knife"), [create_bot(south, name) for name in ("Cup", "Mug")]
    pairs = [(knife, cups[0]), (cups[1], knife), (north, south), (south, north), (north, south)]
    assert [record_win(*pair).weight for pair in pairs] == [100, 50, 100, 50, 33]


def die_in_the_middle_of_a_tally():
    users = create_members(3)
    settle(StoredTableDriver(users[:2], stake=37), StoredTableDriver(users[1:]))
    with transaction.atomic():
        tally.tally_matches()
        os._exit(9)
