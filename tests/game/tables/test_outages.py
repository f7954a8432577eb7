from functools import partial

from game.records.format import Ending
from game.tables import outages
from tests.support.table_driver import TableDriver


def test_an_outage_gives_its_time_back_once():
    driver = TableDriver("gomoku", turn_seconds=0, total_seconds=100).start()
    driver.advance_clock(50)
    for _ in range(2):
        driver.apply(partial(outages.refund_time, since=20))
    assert driver.state_frame()["match"]["clocks"] == [80, 100]


def test_an_outage_gives_back_no_more_than_the_turn_has_lasted():
    driver = TableDriver("gomoku").start()
    driver.advance_clock(20)
    driver.move("h8")
    driver.advance_clock(5)
    driver.apply(partial(outages.refund_time, since=0))
    assert driver.state_frame()["match"]["time_left"] == 30


def test_a_player_who_stays_offline_after_their_worker_died_does_not_lose():
    driver = TableDriver("gomoku").start()
    driver.advance_clock(10)
    driver.apply(partial(outages.drop_dead_connection, connection_id="1", dead_seconds=6))
    driver.advance_clock(25)
    assert driver.table.running_match
    driver.advance_clock(2)
    assert driver.table.match.ending == Ending("abandoned")


def test_a_watchers_dead_socket_interrupts_nothing():
    driver = TableDriver("gomoku").start().connect(3)
    driver.advance_clock(10)
    driver.apply(partial(outages.drop_dead_connection, connection_id="3", dead_seconds=6))
    driver.advance_clock(20)
    assert driver.table.match.ending == Ending("timeout", 0)


def test_a_move_after_its_deadline_is_refused_though_no_timer_has_fired():
    driver = TableDriver("gomoku").start()
    driver.now = 30
    driver.move("h8")
    driver.now = 60.1
    assert driver.send_expecting_error(2, "move", **driver.position, move="a1") == "out_of_time"


def test_a_late_move_counts_while_the_table_recovers():
    driver = TableDriver("gomoku").start()
    driver.now = 29
    driver.apply(partial(outages.refund_time, since=28))
    driver.now = 38
    driver.move("h8")
    assert driver.table.match.ply == 1
