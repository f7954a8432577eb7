"""Who a table waits for between matches, and for how long."""

from tests.support.table_driver import TableDriver


def play_one_match(**terms):
    driver = TableDriver(**terms).start()
    driver.play_to_end()
    return driver


def test_no_match_starts_until_an_offline_player_is_back():
    for driver in (TableDriver().connect(1, 2, 3), play_one_match(), play_one_match(quick=True)):
        driver.send(1, "ready")
        driver.disconnect(1)
        driver.send(2, "ready")
        assert driver.state_frame()["waiting_for"] == [0, 2]
        driver.send(3, "ready")
        assert (driver.table.running_match, driver.state_frame()["waiting_for"]) == (None, [0])
        assert not driver.connect(1, watching=True, tab="tv").table.running_match
        assert driver.connect(1).table.running_match
        assert driver.state_frame()["waiting_for"] == []


def test_a_second_tab_in_mid_match_starts_nothing():
    driver = TableDriver().start()
    match = driver.table.match.id
    assert driver.connect(1, tab="b").table.match.id == match


def test_an_idle_player_at_a_quick_table_loses_seat_and_role_once_someone_waits():
    driver = play_one_match(quick=True)
    driver.advance_clock(100)
    assert [seat["freed_in"] for seat in driver.state_frame()["seats"]] == [None] * 3
    driver.send(2, "ready")
    driver.advance_clock(5)
    driver.send(3, "ready")
    assert [seat["freed_in"] for seat in driver.state_frame()["seats"]] == [10, None, None]
    driver.advance_clock(10)
    assert (driver.seat_names, driver.table.creator) == ([None, "p2", "p3"], 2)
    driver.connect(4).advance_clock(14)
    assert driver.seat_names == ["p4", "p2", "p3"]
    driver.advance_clock(1)
    assert driver.seat_names == [None, "p2", "p3"]


def test_an_ordinary_table_keeps_an_idle_players_seat():
    driver = play_one_match()
    driver.send(2, "ready")
    driver.advance_clock(1000)
    assert driver.seat_names == ["p1", "p2", "p3"]


def test_after_a_quick_match_an_offline_seat_is_freed_in_ten_seconds():
    driver = play_one_match(quick=True)
    driver.send(3, "ready")
    driver.disconnect(3)
    driver.advance_clock(10)
    assert driver.seat_names == ["p1", "p2", None]


def make_all_ready_but_unconfirmed(**terms):
    """Players 1 and 2 will confirm, and were ready a second before 3, who does not confirm."""
    driver = TableDriver(**terms).connect(1, 2, 3)
    for user in (1, 2):
        driver.send(user, "ready", nonce=f"n{user}", confirms=True)
    assert driver.send(1, "confirm") == []
    driver.advance_clock(1)
    driver.send(3, "ready")
    return driver


def test_a_match_waits_for_those_who_said_that_they_would_confirm():
    driver = make_all_ready_but_unconfirmed()
    assert (driver.table.running_match, driver.state_frame()["waiting_for"]) == (None, [0, 1])
    driver.send(1, "confirm")
    driver.connect(2, watching=True, tab="tv").send("2tv", "confirm")
    assert (driver.table.running_match, driver.state_frame()["waiting_for"]) == (None, [1])
    driver.send(2, "confirm")
    assert driver.table.running_match.proof.nonces == ("n1", "n2", "")
    assert driver.send(2, "confirm") == []


def test_a_confirmation_does_not_outlast_a_wait_for_someone_else():
    driver = make_all_ready_but_unconfirmed()
    driver.send(1, "confirm")
    driver.disconnect(2)
    driver.advance_clock(30)
    driver.connect(2).send(2, "confirm")
    assert (driver.table.running_match, driver.state_frame()["waiting_for"]) == (None, [0])


def test_whoever_is_ready_last_need_not_confirm():
    for driver in (
        TableDriver("gomoku").connect(1, 2),
        TableDriver("gomoku", one_screen=True).connect(1),
    ):
        if not driver.table.terms.one_screen:
            driver.send(2, "ready")
        driver.advance_clock(1)
        driver.send(1, "ready", confirms=True)
        assert driver.table.running_match


def test_a_quick_table_frees_a_seat_that_never_confirms():
    driver = make_all_ready_but_unconfirmed(quick=True)
    driver.send(2, "confirm")
    driver.advance_clock(15)
    assert driver.seat_names == [None, "p2", "p3"]
