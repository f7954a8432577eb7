from game.records.format import Ending
from game.tables import events
from tests.support.table_driver import TableDriver


def start_gomoku(*moves, **terms):
    driver = TableDriver("gomoku", **terms).start()
    driver.move(*moves)
    return driver


def get_result(driver):
    return driver.table.match.scores, driver.table.match.ending


def test_resigning_leaving_and_running_out_of_time_lose():
    resigned, left, slow = start_gomoku("h8"), start_gomoku("h8"), start_gomoku("h8")
    resigned.send(1, "resign")
    left.send(2, "leave")
    slow.advance_clock(30)
    assert get_result(resigned) == ((-1, 1), Ending("resign", 0))
    assert get_result(left) == ((1, -1), Ending("resign", 1))
    assert (left.seat_names, left.get_events(events.LeftMatch)) == (["p1", None], [])
    assert get_result(slow) == ((1, -1), Ending("timeout", 1))
    assert start_gomoku().send_expecting_error(1, "auto", on=True) == "no_auto"


def test_a_rematch_swaps_the_seats_and_the_running_score_follows():
    driver = start_gomoku()
    driver.send(1, "resign")
    driver.start()
    assert (driver.seat_names, driver.mover) == (["p2", "p1"], 2)
    assert [seat["total"] for seat in driver.state_frame()["seats"]] == [1, -1]


def test_a_total_clock_is_charged_and_gains_its_increment():
    driver = start_gomoku(turn_seconds=0, total_seconds=60, increment_seconds=5)
    driver.advance_clock(20)
    driver.move("h8")
    driver.advance_clock(10)
    assert driver.state_frame()["match"]["clocks"] == [45, 50]
    driver.move("h9")
    driver.advance_clock(44)
    assert driver.table.running_match
    driver.advance_clock(1)
    assert get_result(driver) == ((-1, 1), Ending("timeout", 0))


def test_a_draw_needs_the_other_sides_consent():
    driver = start_gomoku()
    driver.send(1, "offer", what="draw")
    assert driver.send_expecting_error(1, "answer", what="draw", accept=True) == "no_offer"
    assert driver.send_expecting_error(2, "answer", what="takeback", accept=True) == "no_offer"
    driver.move("h8")
    driver.send(2, "answer", what="draw", accept=True)
    assert get_result(driver) == ((0, 0), Ending("agreement", None))


def test_an_offer_lapses_with_the_other_sides_move_and_cannot_be_repeated():
    driver = start_gomoku("h8")
    driver.send(1, "offer", what="draw")
    driver.send(2, "answer", what="draw", accept=False)
    assert driver.send_expecting_error(1, "offer", what="draw") == "offered_already"
    driver.send(1, "offer", what="takeback")
    driver.move("h9")
    assert driver.send_expecting_error(2, "answer", what="takeback", accept=True) == "no_offer"


def test_a_take_back_returns_to_the_askers_last_turn_and_old_moves_change_nothing():
    driver = start_gomoku("h8", "h9", "h10")
    before = driver.position
    driver.move("h11")
    driver.send(1, "offer", what="takeback")
    driver.send(2, "answer", what="takeback", accept=True)
    assert (driver.table.match.moves, driver.mover, driver.position["epoch"]) == (
        ("h8", "h9"),
        1,
        1,
    )
    driver.move("a1")
    assert driver.send(2, "move", **before, move="h11") == []


def test_a_take_back_undoes_a_stone_with_its_capture():
    driver = TableDriver("wuhu").start()
    assert driver.send_expecting_error(1, "offer", what="takeback") == "nothing_to_take_back"
    driver.move("a3", "c1", "b4", "d2", "c5", "xc1")
    driver.send(1, "offer", what="takeback")
    driver.send(2, "answer", what="takeback", accept=True)
    assert driver.table.match.moves == ("a3", "c1", "b4", "d2")


def test_the_computer_allows_a_take_back_and_declines_a_draw():
    driver = TableDriver("gomoku").connect(1)
    driver.send(1, "add_bot")
    driver.send(1, "ready")
    driver.move("h8")
    driver.advance_clock(1)
    assert driver.send_expecting_error(1, "offer", what="draw") == "draw_declined"
    driver.send(1, "offer", what="takeback")
    assert driver.table.match.moves == ()


def test_card_games_have_no_offers():
    assert TableDriver().start().send_expecting_error(1, "offer", what="draw") == "no_offers"


def test_on_one_screen_one_user_plays_both_sides():
    driver = TableDriver("gomoku", one_screen=True).connect(1, 2)
    driver.send(1, "ready")
    driver.move("h8", "h9")
    driver.send(1, "offer", what="takeback")
    assert (driver.table.match.moves, driver.table.watchers) == (("h8",), {2})
    driver.send(1, "resign")
    assert [seat["total"] for seat in driver.state_frame()["seats"]] == [1, -1]
    driver.send(1, "leave")
    assert driver.seat_names == [None, None]


def test_a_deserted_match_with_time_left_is_void_and_not_lost():
    driver = start_gomoku("h8", turn_seconds=0, total_seconds=1800)
    driver.disconnect(1, 2)
    driver.advance_clock(600)
    assert (driver.table.closed, *get_result(driver)) == (True, (0, 0), Ending("abandoned"))


def test_a_take_back_adds_no_time_and_the_last_turn_is_charged():
    driver = start_gomoku("h8", "h9", turn_seconds=0, total_seconds=60, increment_seconds=5)
    driver.send(1, "offer", what="takeback")
    assert driver.send_expecting_error(2, "offer", what="draw") == "answer_first"
    driver.send(2, "answer", what="takeback", accept=True)
    driver.advance_clock(60)
    assert driver.state_frame()["match"]["clocks"] == [0, 60]


def test_a_draw_offer_survives_asking_for_a_take_back():
    driver = start_gomoku("h8")
    driver.send(1, "offer", what="draw")
    driver.send(1, "offer", what="takeback")
    draw, takeback = {"what": "draw", "seat": 0}, {"what": "takeback", "seat": 0}
    assert (
        driver.state_frame()["match"].items()
        >= {"offers": [draw, takeback], "offer": takeback}.items()
    )
    driver.send(2, "answer", what="takeback", accept=False)
    assert driver.state_frame()["match"]["offer"] == draw
    driver.send(2, "answer", what="draw", accept=True)
    assert get_result(driver) == ((0, 0), Ending("agreement", None))


def test_a_take_back_sent_twice_undoes_one_turn():
    driver = TableDriver("gomoku", one_screen=True).connect(1)
    driver.send(1, "ready")
    driver.move("h8", "h9", "h10")
    for _ in range(2):
        driver.send(1, "offer", what="takeback", match=driver.table.match.id, epoch=0)
    assert driver.table.match.moves == ("h8", "h9")
    assert driver.send(1, "offer", what="draw", match="an earlier one", epoch=1) == []
