"""Rewards, penalties and titles."""

from datetime import timedelta
from functools import partial
from uuid import uuid4

import pytest
from django.db.models import F
from django.utils import timezone, translation

from accounts.models import Balance, SiteRules
from accounts.points import ledger
from accounts.points.penalties import get_quick_match_wait
from accounts.points.titles import get_title
from game.models import Pulse
from game.storage import site_clock
from game.tables import seating
from tests.support.stored_table import (
    StoredTableDriver,
    create_members,
    get_ledger_entries,
    record_win,
)

pytestmark = pytest.mark.django_db


@pytest.fixture
def advance_a_day(monkeypatch):
    later = timezone.now() + timedelta(days=1, seconds=60)
    return partial(monkeypatch.setattr, timezone, "now", lambda: later)


def simulate_outage(driver):
    """The server comes back after an hour."""
    Pulse.objects.update(beat_at=F("beat_at") - 3600, lost=F("lost") - 3601)
    driver.now = site_clock.heartbeat()


def test_the_daily_visit_pays_once_a_day_and_an_empty_purse_is_topped_up(client, advance_a_day):
    (user,) = create_members(1)
    client.force_login(user)
    assert "Daily visit" in client.get("/").text
    assert [e["amount"] for e in client.post("/api/me/daily").json()["entries"]] == [50]
    assert client.post("/api/me/daily").json() == {"entries": []}
    assert "Collect" not in client.get("/").text
    for _ in range(2):
        ledger.adjust_points([user], -1050, "a fine", user, uuid4())
        client.post("/accounts/daily")
    assert get_ledger_entries(user, "daily", "top_up") == [("daily", 50), ("top_up", 300)]
    advance_a_day()
    client.post("/accounts/daily")
    assert get_ledger_entries(user, "daily", "top_up") == [("daily", 50), ("top_up", 300)] * 2


def test_the_first_win_of_a_day_and_each_third_in_a_row_are_rewarded(client, advance_a_day):
    SiteRules.objects.create(first_win_reward=11, streak_reward=22)
    north, south = create_members(2)
    for winner, loser in [(north, south)] * 2 + [(south, north)] + [(north, south)] * 2:
        record_win(winner, loser)
    assert get_ledger_entries(north, "first_win", "streak") == [("first_win", 11)]
    advance_a_day()
    match = record_win(north, south)
    client.force_login(north)
    earned = client.get(f"/api/matches/{match.pk}/results").json()["entries"]
    assert [(e["message"], e["amount"]) for e in earned] == [
        ("First win of the day", 11),
        ("Winning streak", 22),
    ]
    assert "Winning streak</b>: <bdi>×3" in client.get("/accounts/points/").text


def test_leaving_costs_what_the_admin_set_and_a_growing_wait(client, advance_a_day):
    SiteRules.objects.create(leaving_penalty=7, first_wait_seconds=1000)
    leaver, *others = create_members(3)
    client.force_login(leaver)
    waits = []
    for _ in range(3):
        StoredTableDriver([leaver, *others], "doudizhu").send(leaver.pk, "leave")
        waits.append(round(get_quick_match_wait(leaver), -2))
    assert (waits, get_ledger_entries(leaver, "leave")) == ([1000, 2000, 3600], [("leave", -7)] * 3)
    refusal = client.post("/quick", {"game": "wuhu"})
    assert (refusal.status_code, "quick match opens for you in" in refusal.text) == (429, True)
    assert client.post("/play", {"game": "wuhu"}).status_code == 302
    advance_a_day()
    assert client.post("/quick", {"game": "wuhu"}).status_code == 302
    StoredTableDriver([others[0], others[1], leaver], "doudizhu").send(leaver.pk, "leave")
    assert get_quick_match_wait(leaver) == 1000


def test_repeated_timeouts_at_cards_cost_points_once_a_match():
    driver = StoredTableDriver(users := create_members(4), "bigtwo")
    sleeper = next(user for user in users if user.pk == driver.mover)
    for expected in ([], [("timeouts", -10)], [("timeouts", -10)], [("timeouts", -10)]):
        while driver.mover != sleeper.pk:
            driver.move(str(next(driver.table.rules.legal_moves(driver.table.match.state))))
        driver.send(sleeper.pk, "auto", on=False)
        driver.advance_clock(30)
        assert get_ledger_entries(sleeper, "timeouts") == expected
    assert get_quick_match_wait(sleeper) > 30


def test_a_second_loss_on_time_in_a_day_is_penalised_unless_only_a_computer_waited():
    slow, other = create_members(2)
    for opponents, expected in [([other], []), ([], []), ([other], [("timeouts", -10)])]:
        StoredTableDriver([slow, *opponents]).advance_clock(30)
        assert get_ledger_entries(slow, "timeouts") == expected


def test_nobody_is_penalised_in_a_match_that_an_outage_interrupted():
    driver = StoredTableDriver(users := create_members(3), "doudizhu")
    simulate_outage(driver)
    driver.send(users[0].pk, "leave")
    driver.advance_clock(3000)
    assert driver.table.match.scores
    assert [get_ledger_entries(user, "leave", "timeouts") for user in users] == [[]] * 3
    assert not Balance.objects.exclude(offences=0).exists()


@pytest.mark.parametrize(("came_back", "ending"), [(True, "timeout"), (False, "abandoned")])
def test_whoever_never_came_back_after_an_outage_does_not_lose_on_time(came_back, ending):
    driver = StoredTableDriver(users := create_members(2), turn_seconds=2)
    simulate_outage(driver)
    if not came_back:
        driver.apply(partial(seating.disconnect, connection_id=driver.connection(users[0].pk)))
    driver.advance_clock(10)
    assert driver.table.running_match
    driver.advance_clock(10)
    assert driver.table.match.ending.kind == ending
    assert get_ledger_entries(users[0], "match") == [("match", -10)] * came_back


def test_titles_rise_with_points():
    with translation.override("zh-hans"):
        titles = [get_title(points) for points in (-5, 499, 500, 99_999, 100_000)]
    assert titles == ["包身工", "包身工", "短工", "小地主", "大地主"]
