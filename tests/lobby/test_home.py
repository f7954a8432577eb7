"""What the home page shows of other people: their tables, a live game and the leaders."""

import re

import msgspec
import pytest

from accounts.moderation.blocking import set_blocked
from lobby.live_game import READS_AFTER_END, LiveGameReader
from tests.support.stored_table import StoredTableDriver, create_members, record_win

pytestmark = pytest.mark.django_db


def test_it_offers_the_public_tables_of_recent_opponents_only(client):
    me, friend, stranger, other = create_members(4)
    record_win(me, friend)
    public = StoredTableDriver([friend, other]).row
    private = StoredTableDriver([friend, other], public=False).row
    StoredTableDriver([friend, other], locked=True)
    StoredTableDriver([stranger, other])
    client.force_login(me)
    page = client.get("/")
    rows = page.context["opponent_tables"]
    assert [(row.table, row.opponent) for row in rows] == [(public, friend)]
    assert (f"/t/{public.code}" in page.text, f"/t/{private.code}" in page.text) == (True, False)
    set_blocked(friend, me, True)
    assert client.get("/").context["opponent_tables"] == []


def test_it_names_the_leaders_once_there_are_any(client):
    assert "The first place is still free" in client.get("/").text
    winner, loser = create_members(2)
    record_win(winner, loser)
    assert f"<bdi>{winner.username}</bdi>" in client.get("/").text


@pytest.mark.parametrize("terms", [{"public": False}, {"locked": True}, {"max_watchers": 0}])
def test_a_table_that_is_not_for_everyone_is_never_the_live_game(terms):
    StoredTableDriver(create_members(2), **terms)
    assert LiveGameReader().read()["table"] is None


@pytest.mark.parametrize("game", ["doudizhu", "bigtwo"])
def test_the_live_game_names_no_hidden_card(game):
    driver = StoredTableDriver(create_members(2), game)
    frame = LiveGameReader().read()
    assert frame["table"]["code"] == driver.row.code
    assert not re.search(r'"([3-9TJQKA2][dchs]|[BR]J)"', msgspec.json.encode(frame).decode())


def test_the_live_game_follows_one_match_to_its_end_at_a_fixed_cost(django_assert_max_num_queries):
    users, reader = create_members(2), LiveGameReader()
    first = StoredTableDriver(users)
    assert reader.read()["table"]["view"].black == ()
    second = StoredTableDriver(create_members(2))
    first.send(users[0].pk, "move", match=first.id, ply=0, move="h8")
    with django_assert_max_num_queries(4):
        assert reader.read()["table"]["view"].black == ("h8",)
    first.send(users[0].pk, "resign")
    shown = [reader.read()["table"]["code"] for _ in range(READS_AFTER_END + 1)]
    assert shown == [first.row.code] * READS_AFTER_END + [second.row.code]
