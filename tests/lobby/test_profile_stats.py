"""A profile's figures, chart and history, as its owner and as a stranger see them."""

import re
from datetime import UTC, datetime, timedelta
from importlib import import_module

import pytest
from django.apps import apps
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from accounts.points.titles import TitleProgress, get_title_progress
from game.models import Result
from game.storage.voiding.services import void_matches
from lobby.profiles.stats import Streaks, Totals
from tests.support.stored_table import StoredTableDriver, create_members, record_win

pytestmark = pytest.mark.django_db


@pytest.fixture
def user(client):
    (user,) = create_members(1)
    client.force_login(user)
    return user


def play_hands(users, *scores, **terms):
    return [StoredTableDriver(users, "doudizhu", **terms).end(each) for each in scores]


def test_a_profile_gives_win_rates_by_role_streaks_and_the_best_hand(client, user):
    hands = [(4, -2, -2), (3, 3, -6), (48, -24, -24), (-2, 1, 1), (-1, -1, 2), (1, -2, 1)]
    matches = play_hands([user], *hands)
    page = client.get(user.get_absolute_url())
    (stats,) = page.context["all_stats"]
    assert stats.roles == [("As landlord", Totals(3, 2, 1)), ("As peasant", Totals(3, 2, 1))]
    assert (stats.totals.win_rate, page.context["streaks"]) == ("67%", Streaks(1, 3))
    assert f'<a href="/matches/{matches[2].pk}/">+48</a>' in page.text
    void_matches(matches[2:5], "agreed", user)
    shown = client.get(user.get_absolute_url()).context
    (stats,) = shown["all_stats"]
    assert stats.roles == [("As landlord", Totals(1, 1)), ("As peasant", Totals(2, 2))]
    assert (stats.best_hand.score, shown["streaks"]) == (4, Streaks(3, 3))


def test_a_stranger_sees_private_tables_only_in_the_totals(client, user):
    users = [user, *create_members(2)]
    play_hands(users, (1, 1, -2))
    before = Client().get(user.get_absolute_url()).context
    (private,) = play_hands(users, (96, -48, -48), public=False)
    page = Client().get(user.get_absolute_url(), {"game": "doudizhu", "result": "won"})
    (old,), (new,) = before["all_stats"], page.context["all_stats"]
    assert (old.totals, new.totals) == (Totals(1, 1), Totals(2, 2))
    for figure in ("roles", "best_hand", "rating_chart", "score_chart"):
        assert getattr(new, figure) == getattr(old, figure)
    assert (page.context["streaks"], len(page.context["page"])) == (Streaks(1, 1), 1)
    assert str(private.pk) not in page.text
    assert str(private.pk) in client.get(user.get_absolute_url()).text


def test_the_history_is_filtered_by_game_and_result_and_names_the_computers_level(client, user):
    (other,) = create_members(1)
    won, lost = play_hands([user], (2, -1, -1), (-2, 1, 1))
    board, drawn = record_win(user, other), StoredTableDriver([user, other]).end((0, 0))
    for query, expected in [
        ({"game": "", "result": ""}, [drawn, board, lost, won]),
        ({"game": "doudizhu"}, [lost, won]),
        ({"result": "won"}, [board, won]),
        ({"result": "drawn"}, [drawn]),
        ({"game": "gomoku", "result": "lost"}, []),
    ]:
        page = client.get(user.get_absolute_url(), query)
        assert [result.match for result in page.context["page"]] == expected
    for query in ({"game": "chess"}, {"result": "\0"}):
        assert client.get(user.get_absolute_url(), query).status_code == 404
    lost.results.update(level="")
    text = client.get(user.get_absolute_url()).text
    assert re.findall(r"<span>([\w ]+)&nbsp;×2", text) == ["Computer", "Normal computer"]


def test_charts_are_dated_in_the_readers_zone(client, user, monkeypatch):
    (other,) = create_members(1)
    for day in (0, 9):
        moment = datetime(2026, 3, 1, 20, tzinfo=UTC) + timedelta(days=day)
        monkeypatch.setattr(timezone, "now", lambda moment=moment: moment)
        record_win(user, other), play_hands([user], (2, -1, -1))
    client.cookies["time_zone"] = "Asia/Shanghai"
    labels = re.findall(r'aria-label="Between ([^"]+)', client.get(user.get_absolute_url()).text)
    assert labels[0] == "0 and 4, from March 2 to March 11."
    assert re.fullmatch(r"1500 and 1[67]\d\d, from March 2 to March 11\.", labels[1])
    user.refresh_from_db()
    assert client.get("/accounts/points/").context["chart"].highest == user.points


def test_a_profile_reads_no_record_and_makes_no_more_queries_for_more_matches(client, user):
    counts = []
    for _ in range(2):
        play_hands([user], (2, -1, -1), (-1, -1, 2))
        client.get(user.get_absolute_url())
        with CaptureQueriesContext(connection) as queries:
            client.get(user.get_absolute_url())
        assert not any('"record"' in query["sql"] for query in queries)
        counts.append(len(queries))
    assert counts[0] == counts[1]


def test_an_upgrade_gives_earlier_results_their_roles_levels_and_privacy(user):
    play_hands([user], (2, -1, -1), (-1, 2, -1), (-4, 1, 3))
    play_hands([user], (1, 1, -2), public=False), record_win(user, *create_members(1))
    stored = Result.objects.order_by("pk").values_list("public", "team_size", "level")
    expected = list(stored.all())
    Result.objects.update(public=False, team_size=0, level="")
    migration = import_module("game.migrations.0010_earlier_roles_levels_and_days")
    migration.roles(apps, None), migration.levels(apps, None)
    assert list(stored.all()) == expected


def test_the_way_to_the_next_title(client, user):
    assert "500 more to Farmhand" in client.get(user.get_absolute_url()).text
    assert get_title_progress(-30) == TitleProgress("Day labourer", 530, 0, 500)
    assert get_title_progress(1600) == TitleProgress("Tenant farmer", 900, 100, 1000)
    assert get_title_progress(100_000) is None
