"""What the table, the ledger, the profile, the leaderboard and the admin say of results."""

import re
from datetime import UTC, datetime, timedelta
from uuid import uuid4

import pytest
from django.core.cache import cache
from django.utils import timezone
from django.utils.html import strip_tags

from accounts.bots.services import create_bot
from accounts.models import Season, SiteRules, Standing, User, Victory
from accounts.points import rewards
from accounts.ranking.leaderboards import get_week_period
from accounts.rating_formula import PROVISIONAL_MATCHES
from game.schemas import TableRequest
from game.services import open_table
from game.storage.voiding.services import void_matches
from tests.support.admin import open_form
from tests.support.stored_table import (
    StoredTableDriver,
    create_members,
    get_ledger_entries,
    record_win,
)

pytestmark = pytest.mark.django_db


def get_page_text(response):
    return " ".join(strip_tags(response.text).split())


def status(client, row):
    return client.get(f"/api/tables/{row.code}/rating").json()


def test_a_table_says_why_it_is_unrated(client):
    north, south = create_members(2)
    (guest,) = create_members(1, is_guest=True)
    knife, fork = create_bot(south, "Knife"), create_bot(south, "Fork")
    client.force_login(north)
    for driver, unranked, why in [
        (StoredTableDriver([north, guest]), "company", "a guest is playing"),
        (StoredTableDriver([north]), "company", "a computer is playing"),
        (StoredTableDriver([north, south], rated=False), "casual", "a casual table"),
        (StoredTableDriver([south, knife]), "company", "bots with people"),
        (StoredTableDriver([knife, fork]), "company", "bots of one owner"),
    ]:
        expected = {"weight": None, "unranked": unranked, "message": f"Not rated: {why}"}
        assert status(client, driver.row) == expected
        driver.send(driver.table.creator, "resign")
        assert status(client, driver.row) == expected
    one_screen = open_table(north, TableRequest("wuhu", one_screen=True))
    assert status(client, one_screen)["message"] == "Not rated: one screen"
    assert client.get("/api/tables/nothing/rating").status_code == 404


def test_a_table_gives_the_weight_of_its_match_in_play_and_then_of_the_next(client):
    SiteRules.objects.create(full_weight_matches=1)
    driver = StoredTableDriver(pair := create_members(2))
    client.force_login(pair[0])
    record_win(*pair)
    assert status(client, driver.row) == {"weight": 100, "unranked": None, "message": "Rated"}
    driver.send(pair[1].pk, "resign")
    assert status(client, driver.row)["message"] == "Rated at 33%: these players meet often"
    for user in pair:
        driver.send(user.pk, "ready")
    driver.send(pair[1].pk, "resign")
    assert client.get(f"/api/matches/{driver.table.match.id}/results").json()["weight"] == 33
    assert "Rated at 33%" in client.get(pair[0].get_absolute_url()).text


def test_a_match_stays_unrated_when_its_guest_registers_and_the_next_is_rated(client):
    driver = StoredTableDriver([*create_members(1), *create_members(1, is_guest=True)])
    User.objects.update(is_guest=False)
    client.force_login(User.objects.first())
    assert status(client, driver.row)["unranked"] == "company"
    driver.send(driver.table.creator, "resign")
    assert status(client, driver.row)["message"] == "Rated"


def test_a_new_rating_is_marked_provisional_wherever_it_shows(client):
    north, south = create_members(2)
    client.force_login(north)
    pages = ["/leaderboard/?by=rating", north.get_absolute_url()]
    for played in range(1, PROVISIONAL_MATCHES + 1):
        match = record_win(north, south)
        if played >= PROVISIONAL_MATCHES - 1:
            is_new = played < PROVISIONAL_MATCHES
            own = client.get(f"/api/matches/{match.pk}/results").json()["results"][0]
            marks = [
                re.findall(rf"{own['rating']}(\??)", get_page_text(client.get(p))) for p in pages
            ]
            assert own["provisional"] == is_new
            # The profile's third is the chart's scale.
            assert [found.count("?") for found in marks] == [2 * is_new] * 2
            assert client.get("/accounts/export/").json()["provisional"] == ["gomoku"] * is_new


def test_the_ledger_names_the_game_the_opponents_and_the_date_with_a_link(client):
    north, south = create_members(2)
    first, second = record_win(north, south, "wuhu"), record_win(north, south)
    void_matches([first], "agreed", south)
    client.force_login(north)
    page = client.get("/accounts/points/")
    assert re.search(
        rf"Match Gomoku {south} \d{{4}}-\d\d-\d\d \d\d:\d\d Replay \+10", get_page_text(page)
    )
    assert (
        "First win of the day Corrected, as an earlier match was voided. Gomoku"
        in get_page_text(page)
    )
    assert all(f'href="/matches/{match.pk}/"' in page.text for match in (first, second))


def test_a_penalty_in_a_running_match_has_no_link_and_none_of_zero_has_a_sign(client):
    SiteRules.objects.create(timeouts_penalty=0)
    driver = StoredTableDriver(users := create_members(3), "doudizhu")
    driver.send(users[0].pk, "leave")
    client.force_login(users[0])
    page = get_page_text(client.get("/accounts/points/"))
    assert "Left a match−20 Ran out of time again0 " in page
    assert ("Left a match Dou Dizhu" in page, "Replay" in page) == (True, False)


def test_the_profile_shows_as_points_only_points_that_moved(client):
    north, south = create_members(2)
    record_win(north, south, stake=0, rated=False), record_win(south, north, stake=0, rated=False)
    record_win(north, south, stake=7, rated=False)
    page = get_page_text(client.get(north.get_absolute_url()))
    assert re.findall(r"(Won|Lost) Gomoku .*? casual table\. (\S*?) ?Replay", page) == [
        ("Won", "+7"),
        ("Lost", ""),
        ("Won", ""),
    ]


def test_the_rating_leaderboard_opens_on_the_readers_own_game_or_else_the_fullest(client):
    north, south, east, west, newcomer = create_members(5)
    record_win(north, south, "wuhu"), record_win(east, south), record_win(west, south)
    opened = []
    for reader in (north, east, newcomer):
        client.force_login(reader)
        opened.append(client.get("/leaderboard/?by=rating").context["leaderboard"].game)
    assert opened == ["wuhu", "gomoku", "gomoku"]


def test_a_season_that_the_next_one_ended_shows_its_end(client, admin_client):
    first = Season.objects.create(name="One", starts_at=datetime(2020, 1, 15, 12, tzinfo=UTC))
    Season.objects.create(name="Two", starts_at=datetime(2020, 3, 15, 12, tzinfo=UTC))
    page = get_page_text(client.get("/leaderboard/", {"period": f"season-{first.pk}"}))
    assert re.search(r"Start: 2020-01-1\d \S+ · End: 2020-03-1", page)
    assert get_page_text(admin_client.get("/admin/accounts/season/")).count("March 1") == 2
    assert "March 1" in admin_client.get(f"/admin/accounts/season/{first.pk}/change/").text


def test_days_and_weeks_are_the_sites_whatever_the_readers_zone(settings, monkeypatch):
    settings.TIME_ZONE, sunday_evening = "Asia/Shanghai", datetime(2026, 3, 1, 14, tzinfo=UTC)
    monkeypatch.setattr(timezone, "now", lambda: sunday_evening)
    north, south = create_members(2)
    for zone in ("Asia/Shanghai", "Pacific/Auckland"):
        with timezone.override(zone):
            record_win(north, south)
            rewards.claim_rewards(north)
    assert get_ledger_entries(north, "first_win", "daily") == [("first_win", 30), ("daily", 50)]
    periods = {line.board.split(":")[-1] for line in Standing.objects.all()}
    assert periods == {"all", "day-2026-03-01", get_week_period(sunday_evening.date())}


def test_a_date_that_steps_back_with_the_sites_zone_is_no_new_day(monkeypatch):
    north, south = create_members(2)
    record_win(north, south)
    yesterday = timezone.now() - timedelta(days=1)
    monkeypatch.setattr(timezone, "now", lambda: yesterday)
    record_win(north, south)
    assert get_ledger_entries(north, "first_win") == [("first_win", 30)]


def test_the_admin_sees_the_pairs_who_meet_often(admin_client, client):
    farmer, friend, stranger = create_members(3)
    for _ in range(4):
        record_win(farmer, friend)
    record_win(friend, farmer, "wuhu"), record_win(farmer, stranger)
    StoredTableDriver([friend, farmer]).end((0, 0))
    listing = "/admin/accounts/frequentopponents/"
    assert listing in admin_client.get("/admin/").text
    page = admin_client.get(listing)
    assert get_page_text(page).endswith(f"Results {farmer} {friend} 6 Won 4, lost 1, drawn 1")
    link = re.search(r'href="(/admin/game/match/\?[^"]+)"', page.text)[1]
    assert len(admin_client.get(link).context["cl"].result_list) == 7
    client.force_login(*create_members(1, is_staff=True))
    assert client.get(listing).status_code == 403


def test_the_admins_front_page_leads_to_one_sided_pairs_which_are_listed_first(admin_client):
    farmer, second_account, north, south = create_members(4)
    wins = {(farmer, second_account): 20, (north, south): 60, (south, north): 30}
    for (winner, loser), count in wins.items():
        Victory.objects.bulk_create(
            Victory(match=uuid4(), winner=winner, loser=loser, at=timezone.now())
            for _ in range(count)
        )
    link = re.search(r'href="([^"]+)"><b>1 one-sided pair<', admin_client.get("/admin/").text)
    assert get_page_text(admin_client.get(link[1])).endswith(
        f"{farmer} {second_account} 20 Won 20, lost 0, drawn 0 One-sided "
        f"{north} {south} 90 Won 60, lost 30, drawn 0"
    )
    Victory.objects.filter(winner=farmer).first().delete()
    cache.clear()
    assert "one-sided pair" not in get_page_text(admin_client.get("/admin/"))


def test_a_running_season_is_given_an_end_in_the_admin_and_keeps_it(admin_client):
    season = Season.objects.create(name="One", starts_at=datetime(2020, 1, 15, tzinfo=UTC))
    address = f"/admin/accounts/season/{season.pk}/change/"
    end, rename = open_form(admin_client, address), open_form(admin_client, address)
    assert "in the past" in end(ends_at_0="2021-05-15", ends_at_1="12:00").text
    assert end(ends_at_0="2130-05-15", ends_at_1="12:00").status_code == 302
    assert rename(name="First").status_code == 302
    assert Season.objects.get().name == "First"
    assert "May 15, 2130, noon" in admin_client.get("/admin/accounts/season/").text
