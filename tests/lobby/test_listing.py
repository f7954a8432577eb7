"""What the list of tables and the join page say about a table."""

from functools import partial

import pytest

from accounts.models import User
from game.records.format import Ending
from game.schemas import TableRequest
from game.services import open_table
from game.tables import gameplay, seating
from tests.support.client import SocketClient
from tests.support.stored_table import StoredTableDriver, create_members


def listed(client):
    return {table["code"]: table for table in client.get("/api/tables").json()["tables"]}


def disconnect(driver, *users):
    for user in users:
        driver.apply(partial(seating.disconnect, connection_id=driver.connection(user.pk)))


def with_a_free_seat(users, game="gomoku", **terms):
    """The second player has left after one match."""
    driver = StoredTableDriver(users, game, **terms)
    driver.send(users[1].pk, "leave")
    disconnect(driver, users[1])
    return driver


def test_a_table_that_everyone_has_left_is_not_listed(client, db):
    north, south = create_members(2)
    driver = with_a_free_seat([north, south])
    assert list(listed(client)) == [driver.row.code]
    driver.send(north.pk, "leave")
    disconnect(driver, north)
    assert listed(client) == {}


def test_a_lost_connection_unlists_a_table_only_between_matches(client, db):
    users = create_members(2)
    in_play, between = StoredTableDriver(users), with_a_free_seat(users)
    disconnect(in_play, *users)
    disconnect(between, users[0])
    assert list(listed(client)) == [in_play.row.code]


def test_a_creator_who_stands_to_watch_keeps_the_table_listed(client, db):
    north, south = create_members(2)
    driver = with_a_free_seat([north, south])
    driver.send(north.pk, "stand")
    assert list(listed(client)) == [driver.row.code]


def test_the_list_and_the_join_page_show_the_lock_once_it_is_in_force(client, db):
    users = create_members(2)
    fresh = open_table(users[0], TableRequest("gomoku", locked=True)).code
    played = with_a_free_seat(users, locked=True).row.code
    closed = {code: table["closed_to_newcomers"] for code, table in listed(client).items()}
    assert closed == {fresh: False, played: True}
    assert "Join as a guest" in client.get(f"/t/{fresh}").text
    for page in (client.get(f"/t/{played}").text, client.post(f"/t/{played}").text):
        assert ("takes nobody new" in page, "Join as a guest" in page) == (True, False)
    assert not User.objects.filter(is_guest=True).exists()


@pytest.mark.parametrize(
    ("guest", "terms", "told"),
    [
        (False, {}, "not rated for anyone. Register or log in"),
        (True, {}, "A guest is seated now"),
        (False, {"rated": False}, "casual: it is not rated, whether you register or not"),
    ],
)
def test_the_join_page_says_what_registering_would_change(client, db, guest, terms, told):
    driver = with_a_free_seat(create_members(2, is_guest=guest), **terms)
    assert told in client.get(f"/t/{driver.row.code}").text
    assert told not in client.get(f"/t/{driver.row.code}?watch=1").text


def test_the_join_page_says_when_registering_would_change_nothing(client, db):
    (north,) = create_members(1)
    driver = StoredTableDriver([north], "doudizhu")
    assert "so you will watch" in client.get(f"/t/{driver.row.code}").text
    driver.apply(partial(gameplay.end_match_early, ending=Ending("abandoned")))
    driver.send(north.pk, "remove", seat=1)
    assert "A computer or bot is seated" in client.get(f"/t/{driver.row.code}").text


def test_pages_that_back_leads_to_are_never_cached_and_lead_to_the_match(client, db):
    users = create_members(2)
    driver = StoredTableDriver(users)
    client.force_login(users[0])
    for page in (client.get("/"), client.get("/new/gomoku/")):
        assert "no-store" in page["Cache-Control"]
        assert f'href="/t/{driver.row.code}"' in page.text


@pytest.mark.slow
def test_the_lobbys_errors_are_in_the_readers_language(shared_server):
    lobby = SocketClient(shared_server, "/ws/lobby", {"Accept-Language": "zh-CN"})
    lobby.connection.send(b"binary")
    error = lobby.wait_for_frame("error")
    assert (error["error"], error["message"].isascii()) == ("bad_message", False)
