from game.tables import events
from tests.support.room import Room

DAY = 86_400


def test_a_timeout_plays_for_the_seat_and_two_in_a_row_hand_it_to_the_computer():
    room = Room().start()
    room.move("bid 3")
    landlord = room.table.turn
    room.wait(29)
    assert room.state()["match"]["time_left"] == 1
    lowest = room.table.match.state.hands[landlord][0]
    room.wait(1)
    assert room.table.match.moves[-1] == lowest
    assert not room.table.sitters[landlord].auto
    room.move("pass", "pass")
    room.wait(30)
    assert room.table.sitters[landlord].auto


def test_a_move_of_ones_own_clears_the_timeouts():
    room = Room().start()
    room.move("bid 3")
    landlord = room.table.turn
    room.wait(30)
    room.move("pass", "pass")
    room.move(room.table.match.state.hands[landlord][0], "pass", "pass")
    room.wait(30)
    assert not room.table.sitters[landlord].auto


def test_losing_the_connection_is_not_leaving():
    room = Room().start()
    room.disconnect(1, 2, 3)
    room.wait(29)
    assert (room.table.match.ply, room.happened(events.LeftMatch)) == (0, [])


def test_between_matches_two_minutes_offline_free_the_seat_and_the_creators_role():
    room = Room().connect(1, 2)
    room.disconnect(1)
    room.wait(119)
    assert (room.names, room.table.host) == (["p1", "p2", None], 1)
    room.wait(1)
    assert (room.names, room.table.host) == ([None, "p2", None], 2)


def test_a_table_closes_ten_minutes_after_the_last_person_went():
    room = Room().connect(1, watching=True)
    room.wait(5000)
    room.disconnect(1)
    room.wait(599)
    assert room.table.phase == "waiting"
    room.wait(1)
    assert room.table.phase == "closed"


def test_a_deserted_match_with_a_long_clock_is_played_out_before_the_table_closes():
    room = Room(turn_seconds=3600).start()
    room.disconnect(1, 2, 3)
    room.wait(900)
    assert room.table.phase == "closed"
    assert any(room.table.match.scores)


def test_a_match_without_a_clock_waits_a_day_and_ends_void():
    room = Room(turn_seconds=0).start()
    room.wait(2 * DAY)
    room.disconnect(1, 2, 3)
    room.wait(DAY - 1)
    assert room.table.phase == "playing"
    room.wait(1)
    assert (room.table.phase, room.table.match.scores) == ("closed", (0, 0, 0))
