from functools import partial

import pytest

from game.rules.refusal import Refusal
from game.tables import events, seating
from game.tables.state import ConnectionInfo, Identity
from tests.support.table_driver import TableDriver


def test_connecting_gives_your_own_seat_else_the_lowest_free_else_a_watchers_place():
    driver = TableDriver().connect(1, 2, 3, 4).connect(2, tab="b")
    assert (driver.seat_names, driver.table.watchers) == (["p1", "p2", "p3"], {4})
    driver.send(2, "stand")
    driver.connect(5, watching=True).connect(6)
    assert (driver.seat_names, driver.table.watchers) == (["p1", "p6", "p3"], {2, 4, 5})


def test_a_watcher_may_sit_only_where_there_is_room():
    driver = TableDriver().connect(1, 2, 3).connect(4, watching=True)
    assert driver.send_expecting_error(4, "sit") == "no_free_seat"
    driver.send(1, "stand")
    driver.send(4, "sit")
    assert driver.seat_names == ["p4", "p2", "p3"]


def test_a_players_watching_screen_neither_acts_nor_costs_the_seat():
    driver = TableDriver().start()
    driver.connect(driver.mover, watching=True, tab="tv")
    screen = f"{driver.mover}tv"
    assert (
        driver.send_expecting_error(screen, "move", **driver.position, move="pass") == "not_seated"
    )
    assert driver.send(screen, "leave") == []


def test_the_cap_on_watchers_never_keeps_out_a_player():
    driver = TableDriver(max_watchers=1).connect(1, 2, 3, 4).connect(4, 3, tab="b")
    with pytest.raises(Refusal, match="limit of watchers is 1"):
        driver.connect(5)
    assert driver.send_expecting_error(1, "stand") == "too_many_watchers"


def test_only_the_creator_adds_and_removes_and_only_between_matches():
    driver = TableDriver().connect(1, 2)
    assert (
        driver.send_expecting_error(2, "add_bot")
        == driver.send_expecting_error(2, "remove", seat=0)
        == "not_creator"
    )
    assert (
        driver.send_expecting_error(1, "remove", seat=2)
        == driver.send_expecting_error(1, "remove", seat=9)
        == "empty_seat"
    )
    driver.send(1, "remove", seat=1)
    driver.send(1, "add_bot")
    driver.send(1, "ready", ready=True)
    driver.send(1, "add_bot", level="hard")
    assert driver.table.phase == "playing"
    assert (
        driver.send_expecting_error(1, "remove", seat=1)
        == driver.send_expecting_error(1, "stand")
        == "match_running"
    )


def test_leaving_between_matches_frees_the_seat_and_passes_the_creators_role():
    driver = TableDriver().connect(1, 2)
    driver.send(1, "leave")
    assert (driver.seat_names, driver.table.creator) == ([None, "p2", None], 2)
    driver.send(2, "leave")
    assert driver.table.creator is None
    assert driver.connect(3).table.creator == 3


def test_leaving_a_match_is_penalised_once_and_the_computer_plays_until_the_return():
    driver = TableDriver().start()
    driver.send(2, "leave")
    assert driver.state_frame()["seats"][1]["auto"]
    assert not driver.connect(2, tab="b").state_frame()["seats"][1]["auto"]
    driver.send("2b", "leave")
    assert [left.penalty for left in driver.get_events(events.LeftMatch)] == [20, 0]


def test_a_leavers_seat_is_freed_when_the_match_ends():
    driver = TableDriver().start()
    driver.send(2, "leave")
    driver.send(1, "auto", on=True)
    driver.send(3, "auto", on=True)
    driver.advance_clock(300)
    assert (driver.table.phase, driver.seat_names) == ("finished", ["p1", None, "p3"])


def test_a_seat_is_online_while_any_of_its_tabs_is():
    driver = TableDriver().connect(1).connect(1, tab="b")
    version = driver.table.version
    driver.disconnect(1)
    assert driver.state_frame()["seats"][0]["online"]
    driver.disconnect("1b")
    assert not driver.state_frame()["seats"][0]["online"]
    assert driver.table.version == version


def test_a_new_name_reaches_the_seat_on_the_next_connection():
    driver = TableDriver().start()
    driver.apply(
        partial(
            seating.connect,
            connection=ConnectionInfo("new", Identity(2, "南风", "pig"), "worker", False),
        )
    )
    assert driver.seat_names == ["p1", "南风", "p3"]


def test_someone_who_was_removed_watches_and_cannot_sit_again_at_once():
    driver = TableDriver().connect(1, 2)
    driver.send(1, "remove", seat=1)
    assert driver.send_expecting_error(2, "sit") == "removed"
    assert driver.connect(2, tab="b").seat_names == ["p1", None, None]
    driver.advance_clock(120)
    driver.send(2, "sit")
    assert driver.seat_names == ["p1", "p2", None]


def test_a_locked_table_takes_nobody_new_once_play_starts():
    driver = TableDriver(locked=True).connect(4, watching=True).start()
    driver.disconnect(2, 4)
    driver.connect(2, 4)
    with pytest.raises(Refusal, match="locked"):
        driver.connect(5)
    assert driver.send_expecting_error(2, "configure", locked=False) == "not_creator"
    driver.send(1, "configure", locked=False, max_watchers=2)
    driver.connect(5)
    with pytest.raises(Refusal, match="limit of watchers is 2"):
        driver.connect(6)


def test_the_lock_keeps_out_someone_who_was_removed():
    driver = TableDriver("wuhu", locked=True).connect(1, 3)
    driver.send(1, "remove", seat=1)
    driver.disconnect(3)
    with pytest.raises(Refusal, match="locked"):
        driver.start().connect(3)


def test_the_lock_is_shown_from_the_first_match_on_and_between_matches_too():
    driver = TableDriver("wuhu", locked=True).connect(1, 2)
    assert not driver.state_frame()["closed_to_newcomers"]
    driver.start().send(2, "leave")
    assert (driver.table.phase, driver.state_frame()["closed_to_newcomers"]) == ("finished", True)
    with pytest.raises(Refusal, match="takes nobody new"):
        driver.connect(3)
    driver.send(1, "configure", locked=False)
    assert not driver.connect(3).state_frame()["closed_to_newcomers"]


def test_the_creators_watching_screen_is_let_in_and_takes_no_watchers_place():
    driver = TableDriver(max_watchers=0).connect(1, 2).connect(1, watching=True, tab="tv")
    with pytest.raises(Refusal, match="limit of watchers is 0"):
        driver.connect(2, watching=True, tab="tv")
    driver.send(1, "configure", max_watchers=1)
    assert driver.connect(4, watching=True).table.watchers == {1, 4}


def test_leaving_costs_nothing_when_only_computers_are_left_to_play():
    alone = TableDriver().connect(1)
    for kind in ("add_bot", "add_bot", "ready"):
        alone.send(1, kind)
    assert not alone.state_frame(0)["leaving_penalised"]
    assert alone.send(1, "leave")[0] == events.LeftMatch(0, 0, at_fault=False)
    driver, warned = TableDriver().start(), []
    for user in (1, 2, 3):
        warned.append(driver.state_frame(user - 1)["leaving_penalised"])
        driver.send(user, "leave")
    assert warned == [True, True, False]
    assert [left.penalty for left in driver.get_events(events.LeftMatch)] == [20, 20, 0]
