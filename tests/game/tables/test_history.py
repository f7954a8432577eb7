"""The `moves` and `positions` commands."""

import msgspec
import pytest

from game.rules import GAMES
from game.rules.refusal import Refusal
from game.tables.history import POSITIONS_PER_FRAME, MatchHistory
from tests.support.table_driver import TableDriver


def list_moves(history, driver, start=0):
    return [(played.seat, played.move) for played in history.list_moves(driver.table, start).moves]


@pytest.mark.parametrize("game", GAMES)
def test_the_moves_are_those_played_and_the_frame_holds_nothing_else(game):
    driver, history, played = TableDriver(game).start(), MatchHistory(), []
    for _ in range(6):
        table = driver.table
        move = str(list(table.rules.legal_moves(table.match.state))[-1])
        stage = driver.state_frame()["match"]["view"].get("stage")
        played.append({"seat": table.turn, "move": move, "stage": stage})
        driver.move(move)
        assert msgspec.to_builtins(history.list_moves(driver.table, 0)) == {
            "type": "moves",
            "match": table.match.id,
            "epoch": 0,
            "start": 0,
            "moves": played,
        }
    assert list_moves(history, driver, start=5) == [(played[5]["seat"], played[5]["move"])]
    assert list_moves(history, driver, start=1000) == []


def test_each_position_is_what_a_watcher_saw_then():
    driver = TableDriver("wuhu").start()
    seen = [driver.state_frame()["match"]["view"]]
    while driver.table.match.ply < 30:
        driver.move(str(next(driver.table.rules.legal_moves(driver.table.match.state))))
        seen.append(driver.state_frame()["match"]["view"])
    history = MatchHistory()
    for start in (25, 0, 13, 31):
        views = history.list_positions(driver.table, start).views
        expected = seen[start : start + POSITIONS_PER_FRAME]
        assert msgspec.json.decode(msgspec.json.encode(views)) == expected


def test_a_take_back_and_a_new_match_leave_no_old_position():
    driver, history = TableDriver("gomoku", one_screen=True).connect(1), MatchHistory()
    driver.send(1, "ready")
    driver.move("h8", "a1")
    assert history.list_positions(driver.table, 2).views[0].white == ("a1",)
    driver.send(1, "offer", what="takeback")
    driver.move("o15")
    assert list_moves(history, driver) == [(0, "h8"), (1, "o15")]
    assert history.list_positions(driver.table, 2).views[0].white == ("o15",)
    for first_move in ("b2", "c3"):
        driver.send(1, "restart", match=driver.table.match.id)
        driver.move(first_move)
        assert history.list_positions(driver.table, 1).views[0].black == (first_move,)


def test_there_are_no_positions_at_cards_and_no_moves_before_a_match():
    with pytest.raises(Refusal) as at_cards:
        MatchHistory().list_positions(TableDriver("doudizhu").start().table, 0)
    with pytest.raises(Refusal) as too_early:
        MatchHistory().list_moves(TableDriver("gomoku").table, 0)
    assert (at_cards.value.code, too_early.value.code) == ("no_positions", "no_match")
