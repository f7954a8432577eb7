"""The leaderboard page's podium, periods and search, and the leaders for other pages."""

import re
from datetime import timedelta

import pytest
from django.utils import timezone

from accounts.models import User
from accounts.moderation.bans import set_banned
from accounts.ranking.leaderboards import get_leaders, get_week_period
from accounts.site_time import site_date
from lobby import leaderboard
from tests.support.stored_table import create_members, record_win

pytestmark = pytest.mark.django_db


def search(client, name, **query):
    rows = client.get("/leaderboard/", {"q": name, **query}).context["rows"]
    return [(row.place, row.user.username) for row in rows]


def test_names_come_before_the_folded_filters_and_each_is_shown_once(client, monkeypatch):
    monkeypatch.setattr(leaderboard, "PLAYERS_PER_PAGE", 4)
    *winners, loser = create_members(5)
    for winner, stake in zip(winners, (40, 40, 20, 10), strict=True):
        record_win(winner, loser, stake=stake)
    above, below = client.get("/leaderboard/").text.split('<details class="filters">')
    podium = re.findall(r'data-place="(\d)".*?<bdi>(\w+).*?<b>(\S+)</b>', above, re.S)
    assert podium == [("1", "p0", "+40"), ("1", "p1", "+40"), ("3", "p2", "+20")]
    assert re.findall(r"<bdi>(p\d)", below) == ["p3"]
    second = client.get("/leaderboard/?page=2").text
    assert (re.findall(r"<bdi>(p\d)", second), "podium" in second) == (["p4"], False)


def test_a_week_is_named_by_a_word_or_by_its_key(client):
    record_win(*create_members(2))
    for period in ("week", get_week_period(site_date())):
        shown = client.get("/leaderboard/", {"period": period}).context
        assert (shown["period"].label, len(shown["page"])) == ("This week", 2)


def test_winnings_are_not_called_points(client):
    north, south = create_members(2)
    record_win(north, south)
    for language, winnings, points in [
        ("en", "Winnings", "Points"),
        ("zh-hans", "净胜", "积分"),
        ("zh-hant", "淨勝", "積分"),
    ]:
        headers = {"Accept-Language": language}
        page = client.get("/leaderboard/", headers=headers).text.partition("small-print")[0]
        assert (winnings in page, points in page) == (True, False)
        assert f"{points} <b>1040</b>" in client.get(north.get_absolute_url(), headers=headers).text


def test_a_search_gives_places_with_the_exact_name_first(client, monkeypatch):
    names = ("Anna", "Joanna", "Ann", "阿婆", "Annoying")
    anna, joanna, ann, granny, banned = map(User.objects.create_user, names)
    record_win(joanna, ann, stake=30), record_win(anna, granny, "wuhu"), record_win(banned, ann)
    set_banned(User.objects.filter(pk=banned.pk), True)
    assert search(client, " ＡＮＮ ") == [(4, "Ann"), (1, "Joanna"), (2, "Anna")]
    assert search(client, "婆") == [(3, "阿婆")]
    assert search(client, "ann", game="wuhu") == [(1, "Anna")]
    assert search(client, "%") == []
    monkeypatch.setattr(leaderboard, "PLAYERS_FOUND", 1)
    assert search(client, "ann") == [(4, "Ann")]
    assert "Type more of the name" in client.get("/leaderboard/?q=ann").text


def test_a_search_keeps_its_text_as_text_and_explains_a_refusal(client):
    page = client.get("/leaderboard/", {"q": '"><i>'}).text
    assert ("has “&quot;&gt;&lt;i&gt;” in their name" in page, "<i>" in page) == (True, False)
    assert "at most 30 characters" in client.get("/leaderboard/", {"q": "x" * 31}).text
    assert "Null characters" in client.get("/leaderboard/", {"q": "a\0"}).text


def test_the_leaders_are_todays_or_else_the_weeks_or_else_of_all_time(monkeypatch):
    assert get_leaders() is None
    monday = timezone.localtime().replace(hour=12) - timedelta(days=site_date().weekday())
    monkeypatch.setattr(timezone, "now", lambda: monday)
    north, south = create_members(2)
    record_win(north, south)
    for days, period in [(0, "today"), (1, "week"), (7, "all")]:
        monkeypatch.setattr(timezone, "now", lambda days=days: monday + timedelta(days=days))
        leaders = get_leaders(1)
        assert (leaders.period, [row.user for row in leaders.rows]) == (period, [north])
