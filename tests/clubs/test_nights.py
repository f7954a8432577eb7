"""A club's tables, tonight's board, the end of a night, and the ladder."""

import pytest

from clubs.boards import get_ladder
from clubs.models import ClubTable
from clubs.seating import deal_people, suggest_tables
from clubs.services import nights
from game.models import IS_OPEN, Table
from game.services import void_matches
from lobby.profiles.export import export_user_data
from tests.friends.conftest import Caller
from tests.support.admin import confirm_admin_action
from tests.support.stored_table import record_win

SEATS = {"doudizhu": 3, "bigtwo": 4, "gomoku": 2, "wuhu": 2}


def set_up_tables(club, people=None, caller=None, **counts):
    fields = {"turn_seconds": 30, "stake": 10, **counts}
    if people is not None:
        fields |= {"deal": "", "people": [each.user.pk for each in people]}
    return (caller or club.host).post(f"{club.url}/tables", fields)


def read_ladder(club):
    return [(r.place, r.user.username, r.score, r.wins, r.played) for r in get_ladder(club.row)]


@pytest.mark.parametrize("people", range(2, 30))
def test_the_suggested_tables_seat_everyone_and_leave_no_seat_free(people):
    assert sum(SEATS[game] * n for game, n in suggest_tables(SEATS, people).items()) == people


def test_dealing_keeps_a_block_apart_and_fills_the_first_tables():
    assert deal_people([1, 2, 3, 4], [2, 2, 3], {(2, 1)}) == [[1, 3], [2, 4], []]
    assert deal_people([1, 2], [2, 2], {(2, 1)}) == [[1, 2], []]


def test_an_organiser_has_the_clubs_limit_of_tables_and_a_member_their_own(club, settings):
    north = club.members[0]
    settings.TEAHOUSE_TABLES_PER_USER, settings.TEAHOUSE_CLUB_TABLES = 1, 9
    assert set_up_tables(club, caller=north, gomoku=1).status_code == 403
    set_up_tables(club, doudizhu=2, bigtwo=2, gomoku=2, gomoku_rules=1)
    assert not club.host.user.seated_at.exists()
    assert Table.objects.last().terms["options"]["rule"] == "renju"
    assert north.kinds == ["club"]
    club.open_table(north)
    assert north.send("/api/tables", game="wuhu", club=club.code).status_code == 429
    club.open_table()
    club.open_table()
    assert "at most 9 open tables" in set_up_tables(club, wuhu=1).text
    assert len(club.read()["tables"]) == Table.objects.count() == 9


def test_dealing_seats_and_calls_each_free_member_once(club, stranger):
    north, south, east = club.members
    assert "Add a table" in set_up_tables(club, club.members, gomoku=1).text
    for _again in range(2):
        set_up_tables(club, [*club.members, stranger], doudizhu=1)
    table = Table.objects.get(IS_OPEN)
    assert {user.username for user in table.players.all()} == {"north", "south", "east"}
    call = north.get("/api/me/notifications").json()["notifications"][0]
    assert (call["kind"], call["url"]) == ("round", f"/t/{table.code}")

    playing = club.start_match(north, club.host).row
    set_up_tables(club, [club.host, south, east], wuhu=1)
    assert list(club.host.user.seated_at.all()) == [playing]
    assert [each.game for each in south.user.seated_at.all()] == ["wuhu"]


def test_the_board_counts_each_match_once_by_score_and_follows_a_void(club, admin_user):
    north, south, east = club.members
    club.join(guest := Caller("guest", is_guest=True))
    club.start_match(guest, north, game="doudizhu").end([4, -2, -2])
    match = club.start_match(south, east).end([1, -1])
    record_win(north.user, east.user)
    nights.forget_closed_tables()
    for _again in range(2):
        assert club.tonight == [(1, "guest", 4), (2, "south", 1), (3, "east", -1), (4, "north", -2)]
        nights.forget_closed_tables()
    assert not ClubTable.objects.exists()
    assert [each["total"] for each in export_user_data(guest.user)["clubs"]["nights"]] == [4]
    void_matches([match], "cheating", admin_user)
    assert club.tonight == [(1, "guest", 4), (2, "north", -2)]


def test_a_night_ends_after_six_hours_without_a_match_and_joins_the_ladder(club):
    north, south, east = club.members
    club.start_match(north, south).end([1, -1])
    club.pass_time(hours=5, minutes=59)
    club.start_match(east, south).end([1, -1])
    assert club.tonight == [(1, "north", 1), (1, "east", 1), (3, "south", -2)]
    assert read_ladder(club) == []
    club.pass_time(hours=6)
    assert club.tonight == []
    television = south.get(f"{club.url}/television").text
    assert "Winner: <bdi>north</bdi> · <bdi>east</bdi>" in television

    club.start_match(east, north).end([1, -1])
    club.pass_time(days=7)
    club.start_match(south, north).end([1, -1])
    assert club.tonight == [(1, "south", 1), (2, "north", -1)]
    assert read_ladder(club) == [(1, "east", 4, 2, 2), (2, "north", 3, 1, 2), (3, "south", 1, 0, 1)]
    assert south.get(f"{club.url}/history").text.count("/nights/") == 2


def test_a_match_in_play_counts_for_the_night_that_an_organiser_ends(club):
    north, south, east = club.members
    club.start_match(north, south).end([1, -1])
    last = club.start_match(east, south, game="doudizhu")
    club.open_table()
    north.post(f"{club.url}/end-night")
    assert club.tonight
    for _again in range(2):
        club.host.post(f"{club.url}/end-night")
    assert club.read()["tables"] == [last.row.code]
    last.end([6, -3, -3])
    assert club.tonight == []
    (told,) = north.get("/api/me/notifications").json()["notifications"]
    assert "Winner: <bdi>east</bdi>" in north.get(told["url"]).text


def test_the_admin_lists_everything_and_can_appoint_and_delete(club, admin_client):
    club.start_match(*club.members[:2]).end([1, -1])
    club.host.post(f"{club.url}/end-night")
    assert "clubs/night/?club=" in admin_client.get(f"/admin/clubs/club/{club.row.pk}/change/").text
    for model in ("night", "membership"):
        assert (
            "north" in admin_client.get(f"/admin/clubs/{model}/?club={club.row.pk}&q=Friday").text
        )
    north = club.row.memberships.filter(user=club.members[0].user)
    confirm_admin_action(admin_client, "appoint", *north)
    assert club.read()["organisers"] == ["host", "north"]
    confirm_admin_action(admin_client, "delete_club", club.row)
    assert club.host.get(club.url).status_code == 404
