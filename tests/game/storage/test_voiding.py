"""After a void, everything reads as if the match had never been played."""

import random
from collections import Counter
from dataclasses import dataclass, replace
from datetime import timedelta
from functools import partial

import pytest
from django.core.management import CommandError, call_command
from django.db import connection, transaction
from django.db.models import F
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from accounts.models import Balance, LedgerEntry, Season, SiteRules, Skill, Standing, Tally, Victory
from accounts.points import rewards
from accounts.points.penalties import get_quick_match_wait
from game.models import Match, Result
from game.storage.voiding import rating_recount, recount_queue, reward_recount
from game.storage.voiding.services import void_matches
from game.tables import seating
from lobby.profiles.stats import get_game_stats, get_streaks
from tests.support.stored_table import (
    StoredTableDriver,
    create_members,
    get_ledger_entries,
    record_win,
)

pytestmark = pytest.mark.django_db

SCORES = {
    "gomoku": [(1, -1), (1, -1), (-1, 1), (0, 0)],
    "doudizhu": [(2, -1, -1), (3, -6, 3)],
    "bigtwo": [(12, -1, -3, -8), (-2, -2, 9, -5)],
}


@dataclass(frozen=True)
class PlannedMatch:
    number: int
    hours: float
    game: str
    players: list[int]
    scores: tuple[int, ...]
    stake: int
    rated: bool
    misbehaves: bool
    """The first player runs out of time at a board, and leaves at cards."""
    reward: int


class Clock:
    def __init__(self, monkeypatch):
        self.start = self.now = timezone.now().replace(hour=12)
        monkeypatch.setattr(timezone, "now", lambda: self.now)

    def go_to(self, hours):
        self.now = self.start + timedelta(hours=hours)


@pytest.fixture
def clock(monkeypatch):
    return Clock(monkeypatch)


@pytest.fixture
def small_batches(monkeypatch):
    monkeypatch.setattr(rating_recount, "MATCHES_PER_BATCH", 3)
    monkeypatch.setattr(rating_recount, "PAUSE_SECONDS", 0)
    monkeypatch.setattr(reward_recount, "RESULTS_PER_BATCH", 4)


def void(*matches):
    (admin,) = create_members(1)
    return void_matches(matches, "agreed beforehand", admin)


def finish_recounts():
    while recount_queue.run_recount_batches():
        pass


def generate_history(rng, players, length):
    hours = 0
    for number in range(length):
        hours += rng.choice([0.001, 0.001, 1, 5, 20, 50])
        game = rng.choice(["gomoku", "gomoku", *SCORES])
        scores = rng.choice(SCORES[game])
        yield PlannedMatch(
            number,
            hours,
            game,
            rng.sample(range(players), len(scores)),
            scores,
            stake=rng.choice([0, 10, 37]),
            rated=rng.random() < 0.85,
            misbehaves=rng.random() < 0.4,
            reward=30 + number // 10,
        )


def play_planned_match(plan, users, clock):
    clock.go_to(plan.hours)
    SiteRules.objects.update(first_win_reward=plan.reward, streak_length=2 + plan.reward % 2)
    seated = [users[player] for player in plan.players]
    driver = StoredTableDriver(seated, plan.game, stake=plan.stake, rated=plan.rated)
    if plan.misbehaves and driver.table.rules.is_board_game:
        driver.advance_clock(30)
        driver.apply(seating.close_table)
        return driver.match
    if plan.misbehaves:
        driver.send(seated[0].pk, "leave")
    return driver.end(plan.scores)


def describe_profile(user):
    """Return a profile's figures. The best hand is given by its score, as its id may differ."""
    return get_streaks(user, user), [
        replace(stats, best_hand=stats.best_hand and stats.best_hand.score)
        for stats in get_game_stats(user, user)
    ]


def take_snapshot(users, matches):
    """Return all that pages show or that later matches depend on, by the matches' numbers."""
    numbers = {match.pk: number for number, match in matches.items()}
    paid = Counter()
    for entry in LedgerEntry.objects.filter(match__in=numbers):
        paid[entry.user_id, numbers[entry.match], entry.reason] += entry.amount
    rated = Result.objects.filter(voided=False).order_by("pk")
    return {
        "balances": list(Balance.objects.filter(user__in=users).order_by("pk").values()),
        "paid": {key: amount for key, amount in paid.items() if amount},
        "waits": [get_quick_match_wait(user) for user in users],
        "skills": set(Skill.objects.values_list("user", "game", "mu", "sigma", "matches")),
        "results": list(rated.values_list("user", "score", *Result.RATING_FIELDS)),
        "boards": set(
            Standing.objects.values_list(
                "board", "user", "value", "matches", "wins", "provisional", "listed"
            )
        ),
        "places": set(Tally.objects.exclude(players=0).values_list("board", "value", "players")),
        "victories": sorted(Victory.objects.values_list("at", "winner", "loser")),
        "profiles": [describe_profile(user) for user in users],
    }


@pytest.mark.slow
@pytest.mark.parametrize(
    "seed", [0, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(1, 5))]
)
def test_a_history_with_voids_equals_the_same_history_without_those_matches(
    seed, clock, small_batches
):
    rng, users = random.Random(seed), create_members(4)
    SiteRules.objects.create(first_wait_seconds=3000)
    for name, hours in [("Spring", 60), ("Summer", 250)]:
        Season.objects.create(name=name, starts_at=clock.start + timedelta(hours=hours))
    history = list(generate_history(rng, len(users), 36))
    voided_after = {
        number: rng.randrange(number, len(history))
        for number in rng.sample(range(len(history)), 10)
    }
    kept = [plan for plan in history if plan.number not in voided_after]
    with transaction.atomic():
        matches = {plan.number: play_planned_match(plan, users, clock) for plan in kept}
        clock.go_to(history[-1].hours)
        expected = take_snapshot(users, matches)
        transaction.set_rollback(True)
    matches, ledger = {}, []
    for plan in history:
        matches[plan.number] = play_planned_match(plan, users, clock)
        if due := [number for number, after in voided_after.items() if after == plan.number]:
            ledger = list(LedgerEntry.objects.order_by("pk").values())
            void(*(matches.pop(number) for number in due))
        # Matches end, and more are voided, while a recount is under way.
        if rng.random() < 0.3:
            recount_queue.run_recount_batches()
    call_command("audit")
    finish_recounts()
    assert take_snapshot(users, matches) == expected
    assert list(LedgerEntry.objects.order_by("pk").values())[: len(ledger)] == ledger
    call_command("audit")


def test_the_next_win_becomes_the_first_of_the_day_and_the_streak_starts_later(client):
    north, south = create_members(2)
    first, second, _ = (record_win(north, south) for _ in range(3))
    void(first)
    assert north.ledger.filter(match=second.pk, reason="first_win").get().amount == 30
    assert get_ledger_entries(north, "streak") == [("streak", 30), ("streak", -30)]
    record_win(north, south)
    assert get_ledger_entries(north, "streak")[2:] == [("streak", 30)]
    assert Balance.objects.get(user=north).points == 1000 + 3 * 10 + 30 + 30


def test_after_a_void_of_the_days_only_win_the_next_earns_the_reward():
    north, south = create_members(2)
    void(record_win(north, south))
    assert record_win(north, south).pk in north.ledger.filter(reason="first_win").values_list(
        "match", flat=True
    )


@pytest.mark.parametrize(
    "changed", [{"first_win_reward": 0, "streak_reward": 0}, {"streak_length": 2}]
)
def test_a_void_leaves_the_first_releases_rewards_that_it_has_no_bearing_on(clock, changed):
    north, south = create_members(2)
    voided = record_win(north, south)
    record_win(south, north)
    clock.go_to(48)
    for _ in range(3):
        record_win(north, south)
    Match.objects.update(rewards=None)
    SiteRules.objects.create(**changed)
    before = get_ledger_entries(north, "first_win", "streak")
    void(voided)
    assert get_ledger_entries(north, "first_win", "streak") == before


def test_a_void_moves_the_first_releases_rewards_that_followed_from_it():
    north, south = create_members(2)
    first, *_ = [record_win(north, south) for _ in range(4)]
    Match.objects.update(rewards=None)
    void(first)
    assert get_ledger_entries(north, "first_win", "streak")[2:] == [
        ("first_win", 30),
        ("streak", -30),
        ("streak", 30),
    ]


def test_a_top_up_is_kept_only_if_the_balance_was_empty_without_the_voided_matches(clock):
    SiteRules.objects.create(signup_reward=100, daily_reward=0, first_win_reward=0)
    north, south = create_members(2)
    record_win(south, north, stake=100)
    rewards.claim_rewards(north)
    clock.go_to(24)
    win = record_win(north, south, stake=100)
    loss, *_ = [record_win(south, north, stake=100) for _ in range(4)]
    rewards.claim_rewards(north)
    for match, top_ups, points in [
        (loss, [300, 300, -300], 100),
        (win, [300, 300, -300, 300], 300),
    ]:
        void(match)
        assert [amount for _, amount in get_ledger_entries(north, "top_up")] == top_ups
        assert Balance.objects.get(user=north).points == points
    call_command("audit")


def test_a_loss_on_time_is_no_repeat_once_the_first_is_voided():
    slow, other = create_members(2)
    drivers = [StoredTableDriver([slow, other]) for _ in range(2)]
    for driver in drivers:
        driver.advance_clock(30)
    assert get_quick_match_wait(slow) > 0
    void(drivers[0].match)
    assert get_ledger_entries(slow, "timeouts") == [("timeouts", -10), ("timeouts", 10)]
    assert get_quick_match_wait(slow) == 0


def test_a_void_lifts_the_wait_of_a_match_that_had_no_result_and_cost_no_points():
    SiteRules.objects.create(leaving_penalty=0)
    driver = StoredTableDriver(users := create_members(3), "doudizhu")
    driver.send(users[0].pk, "leave")
    driver.apply(seating.close_table)
    assert get_quick_match_wait(users[0]) > 0
    void(driver.match)
    assert get_quick_match_wait(users[0]) == 0


def test_a_voids_transaction_does_no_more_for_a_longer_history(
    small_batches, django_capture_on_commit_callbacks, monkeypatch
):
    monkeypatch.setattr(recount_queue, "_PAUSE_SECONDS", 0)
    statements = []
    for length in (6, 18):
        pair = create_members(2)
        first, *_ = [record_win(*pair) for _ in range(length)]
        with (
            django_capture_on_commit_callbacks(execute=True),
            CaptureQueriesContext(connection) as queries,
        ):
            void(first)
            assert recount_queue.count_pending_recounts() == 3
        statements.append(len(queries))
        assert recount_queue.count_pending_recounts() == 0
        assert Skill.objects.get(user=pair[0]).matches == length - 1
    assert statements[0] == statements[1]


@pytest.mark.parametrize(
    ("model", "damage", "complaint"),
    [
        (Skill, {"mu": F("mu") + 1}, "is not that of their last match"),
        (Result, {"rating_change": F("rating_change") + 1}, "did not start match"),
        (Standing, {"value": F("value") + 1}, "is on rating:gomoku:all with"),
        (Balance, {"streak": 5}, "has a streak of 5"),
        (LedgerEntry, {"amount": 1}, "from the voided match"),
        (Result, {"rating": 1500}, "still has a rating"),
    ],
)
def test_the_audit_finds_what_a_void_could_leave_wrong(model, damage, complaint, capsys):
    win = partial(record_win, *create_members(2))
    void([win(), win()][0])
    call_command("audit")
    model.objects.update(**damage)
    with pytest.raises(CommandError):
        call_command("audit")
    assert complaint in capsys.readouterr().out
