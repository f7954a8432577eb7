import math

import pytest

from game import bots
from game.bots.move_request import LEVELS, MoveRequest, SearchBudget
from game.rules import GAMES
from game.rules.gomoku import renju
from game.rules.gomoku.lines import GRID, find_winning_row
from game.rules.gomoku.state import overlines_win
from tests.support.matches import SeededRandom, ask_computer, play_moves

pytestmark = pytest.mark.usefixtures("engines")
RULES = GAMES["gomoku"]


def evaluate(state, seconds=0.02):
    request = MoveRequest("gomoku", RULES.view(state, 0), (), "hard", SearchBudget(seconds, 0))
    return bots.import_engine("gomoku").evaluate_position(request)


def play_opening(moves, seed, rule="freestyle"):
    """Let the computer place stones until a colour is to be chosen."""
    state = play_moves("gomoku", moves, opening="swap2", rule=rule)
    while state.stage == "opening":
        move = ask_computer("gomoku", state, seconds=0.06, seed=seed)[0]
        state = RULES.play(state, RULES.read_move(move))
    return state


@pytest.mark.parametrize("rule", ["freestyle", "standard", "renju"])
def test_the_patterns_find_the_same_fives_and_fouls_as_the_rules(rule):
    from game.bots.engines.gomoku import board, patterns, root_search

    search, fives, fouls = root_search.get_search_state(rule), 0, 0
    for rng in map(SeededRandom, range(20)):
        points = rng.sample(GRID.points, 130)
        stones = [frozenset(points[:70]), frozenset(points[70:])]
        root_search.set_position(search, stones, 0)
        threats = search.board.cells["threat"]
        for point in set(GRID.points) - set(points):
            threat = threats[board.get_cell(point)]
            for colour in (0, 1):
                wins = bool(find_winning_row(stones[colour], point, overlines_win(rule, colour)))
                assert (threat[colour] == patterns.WINNING) == wins
                fives += wins
            if rule == "renju" and renju.find_foul(*stones, point):
                assert threat[0] == patterns.FORBIDDEN
                fouls += 1
    assert fives > 50
    assert fouls > 50 or rule != "renju"


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize(
    ("black", "white", "best"),
    [
        ("a1 b1 c1 d1", "h8 h9 h10 h11", {"h7", "h12"}),
        ("a1 b1 d1 e1", "h8 h9 h10", {"c1"}),
        ("a1 b1 d1 e1 a15 b15 d15 e15", "h8", {"c1", "c15"}),
        ("h8 i8 j8", "a1 o15", {"g8", "k8", "f8", "l8"}),
    ],
    ids=["wins", "blocks a four", "blocks one of two", "blocks an open three"],
)
def test_every_level_wins_or_blocks_an_immediate_threat(level, black, white, best):
    state = play_moves("gomoku", "", {"black": black, "white": white, "turn": "white"})
    assert {ask_computer("gomoku", state, level=level, seed=seed)[0] for seed in range(4)} <= best


def test_white_wins_at_renju_by_a_four_that_black_may_not_block():
    setup = {"black": "g8 i8 h7 h9 c3", "white": "d4 e5 f6 o1", "turn": "white"}
    assert ask_computer("gomoku", play_moves("gomoku", "", setup, rule="renju"))[0] == "g7"


def test_an_overline_is_not_taken_for_a_win_under_the_standard_rule():
    setup = {"black": "a1 b1 c1 d1", "white": "e8 f8 g8 i8 j8", "turn": "white"}
    assert ask_computer("gomoku", play_moves("gomoku", "", setup, rule="standard"))[0] == "e1"


@pytest.mark.parametrize(
    ("stones", "choice"), [("h8,a1,i8", "take black"), ("a1,h8,o15", "take white")]
)
def test_swap2_takes_the_better_side(stones, choice):
    assert (
        ask_computer("gomoku", play_moves("gomoku", stones, opening="swap2"), seconds=0.05)[0]
        == choice
    )


def test_swap2_places_two_more_after_an_even_start():
    choices = [ask_computer("gomoku", play_opening("", seed))[0] for seed in range(5)]
    assert choices.count("place two") >= 3


@pytest.mark.parametrize("rule", ["freestyle", "standard", "renju"])
def test_swap2s_fifth_stone_leaves_an_even_choice_of_colour(rule):
    state = play_opening("h8,h9,l12,place two", 0, rule)
    assert abs(evaluate(state).value) < math.log(2)  # Neither is favoured two to one.
    assert sorted(ask_computer("gomoku", state)) == ["take black", "take white"]


@pytest.mark.parametrize(("turn", "value"), [("black", math.inf), ("white", -math.inf)])
def test_a_position_with_two_open_threes_is_proved_won(turn, value):
    setup = {"black": "c3 d3 e3 k9 k10 k11", "white": "a15 o1 o15", "turn": turn}
    assert evaluate(play_moves("gomoku", "", setup)).value == value


def test_a_search_with_no_time_still_blocks_a_three_and_values_the_position():
    found = evaluate(play_moves("gomoku", "h8,a1,i8,o15,j8"), seconds=0)
    assert found.moves[0] in {"g8", "k8", "f8", "l8"}
    assert found.value < -1
