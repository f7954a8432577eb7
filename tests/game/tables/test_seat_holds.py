"""Seats that are held for people who were invited."""

from functools import partial

import pytest

from game.rules.refusal import Refusal
from game.tables import seating
from tests.support.table_driver import TableDriver


def hold(driver, user, seat=None):
    return driver.apply(partial(seating.hold_seat, user=user, seconds=120, seat=seat))


def test_a_held_seat_waits_for_its_user_while_others_watch():
    driver = TableDriver().connect(1)
    hold(driver, 2, seat=2)
    driver.connect(3, 4)
    assert (driver.seat_names, driver.state_frame()["held"]) == (["p1", "p3", None], [2])
    assert driver.send_expecting_error(4, "sit") == "no_free_seat"
    assert driver.send_expecting_error(1, "add_bot") == "no_free_seat"
    for user in (1, 3):
        driver.send(user, "ready", ready=True)
    assert driver.table.phase == "waiting"
    driver.connect(2)
    assert (driver.seat_names, driver.state_frame()["held"]) == (["p1", "p3", "p2"], [])


def test_a_hold_ends_on_time_however_often_it_is_asked_for():
    driver = TableDriver("gomoku").connect(1)
    hold(driver, 2)
    driver.advance_clock(119)
    assert hold(driver, 2) == []
    with pytest.raises(Refusal, match="every seat is taken"):
        hold(driver, 3)
    driver.advance_clock(1)
    assert driver.connect(3).seat_names == ["p1", "p3"]


def test_the_creator_may_give_that_very_seat_to_a_computer():
    driver = TableDriver("gomoku").connect(1)
    hold(driver, 2)
    driver.send(1, "add_bot", seat=1)
    assert driver.table.holds == {}


def test_no_seat_is_held_for_a_player_or_one_who_was_removed():
    driver = TableDriver().connect(1, 2, 3)
    driver.send(1, "remove", seat=2)
    for user, code in ((2, "already_seated"), (3, "no_invitations")):
        with pytest.raises(Refusal) as refusal:
            hold(driver, user)
        assert refusal.value.code == code
