"""The leaderboards follow the settlements, from a queue."""

import random
from datetime import UTC, datetime, timedelta
from functools import partial

import pytest
from django.core.management import CommandError, call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from accounts.models import Season, SiteRules, Skill, Standing, Tally, UntalliedMatch, User
from accounts.moderation.bans import set_banned
from accounts.privacy.erasure import erase_users
from accounts.ranking import standings, tally
from accounts.ranking.leaderboards import Leaderboard
from game.models import Result
from game.storage import event_store
from game.storage.voiding import rating_recount, recount_queue
from game.storage.voiding.services import void_matches
from tests.support.ranking import assert_equal_to_a_recount, end_match, settle
from tests.support.stored_table import StoredTableDriver, create_members

pytestmark = pytest.mark.django_db

SUNDAY_NIGHT = datetime(2026, 3, 8, 23, 59, 59, tzinfo=UTC)
SCORES = [
    ("gomoku", (1, -1)),
    ("gomoku", (-1, 1)),
    ("gomoku", (0, 0)),
    ("doudizhu", (3, -6, 3)),
    ("bigtwo", (12, -1, -3, -8)),
]


@pytest.fixture
def wait(settings, monkeypatch):
    """A function that moves the time on from the last second of a week."""
    settings.TIME_ZONE, now = "UTC", [SUNDAY_NIGHT]
    settings.TEAHOUSE_TABLES_PER_USER = 100
    monkeypatch.setattr(timezone, "now", lambda: now[-1])
    return lambda **span: now.append(now[-1] + timedelta(**span))


@pytest.fixture
def small_batches(monkeypatch):
    monkeypatch.setattr(tally, "MATCHES_PER_BATCH", 2)
    monkeypatch.setattr(rating_recount, "MATCHES_PER_BATCH", 2)
    monkeypatch.setattr(rating_recount, "PAUSE_SECONDS", 0)


def get_rows(period="all", measure="points"):
    shown = Leaderboard(measure, "gomoku", period)[0:10]
    return [(row.place, row.user, row.standing.value) for row in shown]


def finish_background_work():
    while recount_queue.run_recount_batches():
        pass
    tally.tally_matches()


def test_ratings_change_in_the_settlement_and_the_leaderboards_once_afterwards(capsys):
    north, south = create_members(2)
    settle(StoredTableDriver([north, south]))
    assert (Skill.objects.get(user=north).rating, get_rows()) == (1605, [])
    call_command("audit")
    assert "Queued: 1 rated matches" in capsys.readouterr().out
    for _ in range(2):
        tally.tally_matches()
        assert get_rows() == [(1, north, 10), (2, south, -10)]


def test_the_audit_finds_a_match_that_left_the_queue_untallied(capsys):
    settle(StoredTableDriver(create_members(2)))
    UntalliedMatch.objects.all().delete()
    with pytest.raises(CommandError):
        call_command("audit")
    assert "has rated results, and is not listed" in capsys.readouterr().out


def test_a_match_counts_in_the_day_and_week_of_its_end_however_late_the_tally(wait):
    north, south = create_members(2)
    settle(StoredTableDriver([north, south], stake=30))
    late = StoredTableDriver([south, north])
    wait(seconds=1)
    settle(late)
    wait(days=1)
    tally.tally_matches()
    for period in ("day-2026-03-08", "2026-W10"):
        assert get_rows(period) == [(1, north, 30), (2, south, -30)]
        assert get_rows(period, "rating") == [(1, north, 1605), (2, south, 1395)]
    for period in ("day-2026-03-09", "2026-W11"):
        assert get_rows(period) == [(1, south, 10), (2, north, -10)]
        assert get_rows(period, "rating") == get_rows("all", "rating")


@pytest.mark.parametrize("remove", [erase_users, lambda users: set_banned(users, True)])
def test_a_player_who_is_removed_before_the_tally_is_not_listed(remove):
    north, south = create_members(2)
    settle(StoredTableDriver([north, south]))
    remove(User.objects.filter(pk=north.pk))
    tally.tally_matches()
    assert get_rows() == [(1, south, -10)]


def test_a_match_that_is_voided_before_the_tally_leaves_nothing():
    north, south = create_members(2)
    settle(driver := StoredTableDriver([north, south]))
    void_matches([driver.match], "agreed", north)
    finish_background_work()
    assert (Standing.objects.count(), Skill.objects.count(), get_rows()) == (0, 0, [])


def test_empty_tallies_change_no_place_and_are_swept():
    north, south = create_members(2)
    for _ in range(2):
        StoredTableDriver([north, south]).end((1, -1))
    for has_empty in (True, False):
        assert Tally.objects.filter(players=0).exists() == has_empty
        assert get_rows() == [(1, north, 20), (2, south, -20)]
        assert Leaderboard("points", "gomoku", "all")[1:2][0].place == 2
        standings.delete_empty_tallies()


def test_more_matches_in_a_batch_take_no_more_statements():
    counts = []
    for size in (1, 4):
        drivers = [StoredTableDriver(create_members(2)) for _ in range(size)]
        changes = [driver.change(partial(end_match, scores=(1, -1))) for driver in drivers]
        with CaptureQueriesContext(connection) as queries:
            event_store.commit_changes(changes)
            tally.tally_matches()
        counts.append(len(queries))
    assert counts[0] == counts[1]


def test_a_recount_follows_each_players_order_though_matches_ids_are_interleaved(small_batches):
    users = create_members(6)
    rounds = [[(0, 1), (2, 3), (4, 5)], [(1, 2), (3, 4), (5, 0)], [(4, 1), (2, 5), (0, 3)]]
    for pairs in rounds:
        settle(*(StoredTableDriver([users[seat] for seat in pair]) for pair in pairs))
    # As if each round were settled in parallel: all its first seats, and then all its second.
    ids = list(Result.objects.order_by("pk").values_list("pk", flat=True))
    for place, key in enumerate(ids):
        new_id = ids[-1] + 1 + place // 6 * 6 + place % 2 * 3 + place % 6 // 2
        Result.objects.filter(pk=key).update(id=new_id)
    void_matches([Result.objects.order_by("pk")[1].match], "agreed", users[0])
    finish_background_work()
    assert_equal_to_a_recount()


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_any_order_of_settlements_tallies_voids_and_bans_equals_a_recount(
    seed, wait, small_batches
):
    rng, users, finished = random.Random(seed), create_members(6), []
    SiteRules.objects.create(full_weight_matches=2)
    Season.objects.create(name="Spring", starts_at=SUNDAY_NIGHT + timedelta(days=2))
    for _ in range(16):
        plans = rng.choices(SCORES, k=rng.randint(1, 3))
        drivers = [
            StoredTableDriver(rng.sample(users, len(scores)), game, stake=rng.choice([0, 10, 37]))
            for game, scores in plans
        ]
        settle(*drivers, scores=[scores for _, scores in plans])
        finished += drivers
        wait(hours=rng.choice([0, 0, 5, 30]))
        if rng.random() < 0.3:
            void_matches([rng.choice(finished[-8:]).match], "agreed", users[0])
        if rng.random() < 0.4:
            set_banned(User.objects.filter(pk=rng.choice(users).pk), rng.random() < 0.5)
        for job in (tally.tally_matches, recount_queue.run_recount_batches):
            if rng.random() < 0.3:
                job()
    call_command("audit")
    finish_background_work()
    assert_equal_to_a_recount()
    call_command("audit")
