"""Two at one screen: their names, each side's resignation, and a restart."""

import pytest

from accounts.models import User
from accounts.privacy.erasure import erase_users
from game.records.format import Ending
from game.selectors import get_match_players
from game.tables import events
from lobby.profiles.export import export_user_data
from tests.support.erasure import find_db_tables_containing, finish_erasures
from tests.support.stored_table import StoredTableDriver, create_members
from tests.support.table_driver import TableDriver


def start_at_one_screen(**terms):
    driver = TableDriver("gomoku", one_screen=True, **terms).connect(1, 2)
    driver.send(1, "ready")
    return driver


def get_nicknames(driver):
    frame = driver.state_frame()
    in_seats = [seat.get("nickname") for seat in frame["seats"]]
    assert [player.get("nickname") for player in frame["match"]["players"]] == in_seats
    return in_seats


def test_the_names_follow_their_players_when_colours_swap():
    driver = start_at_one_screen(names=("阿婆", "Mei"))
    assert get_nicknames(driver) == ["阿婆", "Mei"]
    driver.send(1, "resign")
    driver.send(1, "ready")
    assert get_nicknames(driver) == ["Mei", "阿婆"]


def test_a_seat_without_a_name_has_no_nickname():
    assert get_nicknames(start_at_one_screen(names=("", "Mei"))) == [None, "Mei"]
    assert get_nicknames(start_at_one_screen()) == [None, None]


@pytest.mark.parametrize("moves", [(), ("h8",)])
@pytest.mark.parametrize("seat", [0, 1])
def test_either_side_resigns_whoever_is_on_turn(moves, seat):
    driver = start_at_one_screen()
    driver.move(*moves)
    driver.send(1, "resign", seat=seat)
    assert driver.table.match.ending == Ending("resign", seat)


def test_nobody_resigns_for_another_or_for_another_match():
    driver = TableDriver("gomoku").start()
    for seat in (1, 2):
        assert driver.send_expecting_error(1, "resign", seat=seat) == "not_your_seat"
    assert driver.send(1, "resign", match="an earlier one") == []


def test_a_restart_keeps_the_colours_and_the_score_and_happens_once():
    driver = start_at_one_screen(names=("阿婆", "Mei"))
    driver.send(1, "resign", seat=0)
    driver.send(1, "ready")
    match, totals = driver.table.match.id, driver.table.totals
    assert driver.send(1, "restart", match=match) == []
    driver.move("h8")
    assert driver.send_expecting_error(2, "restart", match=match) == "not_seated"
    driver.send(1, "restart", match=match)
    assert driver.get_events(events.MatchEnded)[-1].ending == Ending("abandoned")
    assert (driver.table.phase, driver.table.match.ply) == ("playing", 0)
    assert (get_nicknames(driver), driver.table.totals) == (["Mei", "阿婆"], totals)
    driver.move("a1")
    assert driver.send(1, "restart", match=match) == []


def test_a_match_against_someone_else_cannot_be_restarted():
    driver = TableDriver("gomoku").start()
    driver.move("h8")
    error = driver.send_expecting_error(1, "restart", match=driver.table.match.id)
    assert error == "cannot_restart"


@pytest.mark.django_db
def test_the_names_are_in_the_replay_and_the_export_and_go_with_the_account(client):
    (user,), names = create_members(1), ("王阿婆", "Meiling")
    driver = StoredTableDriver([user], "gomoku", one_screen=True, names=names)
    driver.move("h8")
    driver.send(user.pk, "resign", seat=0)
    assert tuple(player.nickname for player in get_match_players(driver.match)[0]) == names
    download = client.get(f"/matches/{driver.match.pk}/download?format=sgf")
    assert "PB[王阿婆]" in download.text
    assert export_user_data(user)["one_screen_names"] == [list(names)]
    erase_users(User.objects.filter(pk=user.pk))
    finish_erasures()
    assert find_db_tables_containing(*names) == set()
