from game.tables import events
from tests.support.table_driver import TableDriver

DAY = 86_400


def test_a_timeout_plays_for_the_seat_and_two_in_a_row_hand_it_to_the_computer():
    driver = TableDriver().start()
    driver.move("bid 3")
    landlord = driver.table.turn
    driver.advance_clock(29)
    assert driver.state_frame()["match"]["time_left"] == 1
    lowest = driver.table.match.state.hands[landlord][0]
    driver.advance_clock(1)
    assert driver.table.match.moves[-1] == lowest
    assert not driver.table.seated_players[landlord].auto
    driver.move("pass", "pass")
    driver.advance_clock(30)
    assert driver.table.seated_players[landlord].auto


def test_a_move_of_ones_own_clears_the_timeouts():
    driver = TableDriver().start()
    driver.move("bid 3")
    landlord = driver.table.turn
    driver.advance_clock(30)
    driver.move("pass", "pass")
    driver.move(driver.table.match.state.hands[landlord][0], "pass", "pass")
    driver.advance_clock(30)
    assert not driver.table.seated_players[landlord].auto


def test_losing_the_connection_is_not_leaving():
    driver = TableDriver().start()
    driver.disconnect(1, 2, 3)
    driver.advance_clock(29)
    assert (driver.table.match.ply, driver.get_events(events.LeftMatch)) == (0, [])


def test_between_matches_two_minutes_offline_free_the_seat_and_the_creators_role():
    driver = TableDriver().connect(1, 2)
    driver.disconnect(1)
    driver.advance_clock(119)
    assert (driver.seat_names, driver.table.creator) == (["p1", "p2", None], 1)
    driver.advance_clock(1)
    assert (driver.seat_names, driver.table.creator) == ([None, "p2", None], 2)


def test_a_table_closes_ten_minutes_after_the_last_person_went():
    driver = TableDriver().connect(1, watching=True)
    driver.advance_clock(5000)
    driver.disconnect(1)
    driver.advance_clock(599)
    assert driver.table.phase == "waiting"
    driver.advance_clock(1)
    assert driver.table.phase == "closed"


def test_a_deserted_match_with_a_long_clock_is_played_out_before_the_table_closes():
    driver = TableDriver(turn_seconds=3600).start()
    driver.disconnect(1, 2, 3)
    driver.advance_clock(900)
    assert driver.table.phase == "closed"
    assert any(driver.table.match.scores)


def test_a_match_without_a_clock_waits_a_day_and_ends_void():
    driver = TableDriver(turn_seconds=0).start()
    driver.advance_clock(2 * DAY)
    driver.disconnect(1, 2, 3)
    driver.advance_clock(DAY - 1)
    assert driver.table.phase == "playing"
    driver.advance_clock(1)
    assert (driver.table.phase, driver.table.match.scores) == ("closed", (0, 0, 0))
