"""Commands that arrive after the deadline, but before the timer has fired."""

from functools import partial

from game.tables import outages, seating
from game.tables.state import ConnectionInfo, Identity
from tests.support.table_driver import TableDriver


def start_overdue_match_with_second_worker():
    driver = TableDriver("gomoku").start()
    driver.apply(
        partial(
            seating.connect,
            connection=ConnectionInfo("far", Identity(1, "p1", "fox"), "other", False),
        )
    )
    driver.now = 30.1
    return driver


def test_a_socket_on_another_worker_gains_no_time():
    driver = start_overdue_match_with_second_worker()
    assert driver.send_expecting_error(1, "move", **driver.position, move="h8") == "out_of_time"


def test_if_that_worker_had_died_the_move_can_be_made_again():
    driver = start_overdue_match_with_second_worker()
    driver.apply(partial(outages.drop_dead_connection, connection_id="far", dead_seconds=6))
    driver.advance_clock(5)
    driver.move("h8")
    assert driver.table.match.moves == ("h8",)


def test_auto_play_gains_no_time():
    driver = TableDriver().start()
    driver.now = 30.1
    assert driver.send_expecting_error(driver.mover, "auto", on=True) == "out_of_time"
    driver = TableDriver().start()
    driver.send(driver.mover, "auto", on=True)
    driver.now = 30.1
    assert (
        driver.send_expecting_error(driver.mover, "move", **driver.position, move="pass")
        == "out_of_time"
    )


def test_a_draw_or_a_take_back_does_not_save_a_match_lost_on_time():
    driver = TableDriver("gomoku").start()
    driver.send(1, "offer", what="draw")
    driver.move("h8")
    driver.now = 30.1
    assert driver.send_expecting_error(2, "answer", what="draw", accept=True) == "out_of_time"
    assert driver.send_expecting_error(2, "offer", what="draw") == "out_of_time"
    alone = TableDriver("gomoku", one_screen=True).connect(1)
    alone.send(1, "ready")
    alone.move("h8")
    alone.now = 30.1
    assert alone.send_expecting_error(1, "offer", what="takeback") == "out_of_time"
