from collections import Counter
from dataclasses import replace

import pytest

from game.rules import GAMES
from game.rules.refusal import IllegalMove
from game.rules.wuhu.patterns import GRID, PATTERNS
from tests.support.matches import SeededRandom, play_moves

RULES = GAMES["wuhu"]
# Black's step b3-b2 makes a square.
NEAR_SQUARE = {"black": "a1 b1 a2 b3", "white": "e5 e3 d4 c5 e1", "turn": "black"}


def view_after(moves, position=None, **options):
    state = play_moves("wuhu", moves, position, **options)
    return RULES.view(state, RULES.turn(state))


def get_refusal_code(moves, position=None, **options):
    with pytest.raises(IllegalMove) as caught:
        play_moves("wuhu", moves, position, **options)
    return caught.value.code


def test_there_are_exactly_36_patterns():
    assert len({pattern.points for pattern in PATTERNS}) == 36
    assert Counter((pattern.kind, len(pattern.points)) for pattern in PATTERNS) == {
        ("square", 4): 16,
        ("three", 3): 4,
        ("four", 4): 4,
        ("tiger", 5): 10,
        ("sky", 5): 2,
    }
    threes = {" ".join(sorted(GRID.names(p.points))) for p in PATTERNS if p.kind == "three"}
    assert threes == {"a3 b4 c5", "a3 b2 c1", "c1 d2 e3", "c5 d4 e3"}


def test_a_captured_stone_stays_blocks_its_point_and_belongs_to_no_pattern():
    opening = "a3,c1,b4,d2,c5"
    assert (view_after(opening).colour, view_after(opening).moves) == ("black", ("xc1", "xd2"))
    assert get_refusal_code(f"{opening},e5") == "must_capture"
    after = view_after(f"{opening},xc1")
    assert (after.colour, after.white, after.marked) == ("white", ("d2",), ((), ("c1",)))
    assert get_refusal_code(f"{opening},xc1,c1") == "point_taken"
    assert view_after(f"{opening},xc1,e3").owed == 0


def fill_board(with_captures):
    """Return the first seeded filling of the board with, or without, a capture."""
    for rng in map(SeededRandom, range(1000)):
        state = play_moves("wuhu", "")
        while state.stage == "placing":
            state = RULES.play(state, rng.choice(list(RULES.legal_moves(state))))
        if (sum(map(len, state.live)) < 25) == with_captures:
            return state
    raise AssertionError


def test_marked_stones_leave_when_the_board_is_full():
    state = fill_board(with_captures=True)
    assert (state.stage, any(state.marked), state.unplaced) == ("moving", False, (0, 0))


def test_with_no_capture_white_and_then_black_remove_a_stone():
    state = fill_board(with_captures=False)
    for remover, left in ((1, [12, 12]), (0, [12, 11])):
        assert (state.stage, state.turn) == ("removing", remover)
        state = RULES.play(state, next(RULES.legal_moves(state)))
        assert list(map(len, state.live)) == left
    assert (state.stage, len(state.positions)) == ("moving", 1)


@pytest.mark.parametrize(
    ("moves", "code"),
    [
        ("b3-c4", "not_a_step"),
        ("b3-b5", "not_a_step"),
        ("a1-a2", "point_taken"),
        ("e5-e4", "not_your_stone"),
        ("c3", "must_step"),
        ("xe5", "no_capture"),
        ("b3-b2,xa1", "not_their_stone"),
    ],
)
def test_illegal_moves(moves, code):
    assert get_refusal_code(moves, NEAR_SQUARE) == code


def test_forming_a_pattern_again_captures_again_except_by_a_straight_return_under_folk():
    moves = "B3 – B2,xe1,e5-d5,b2-b3,d5-e5,b3-b2"
    assert (
        view_after(moves, NEAR_SQUARE).owed,
        view_after(moves, NEAR_SQUARE, preset="folk").owed,
    ) == (1, 0)


def test_folk_captures_add_up_and_spare_stones_in_a_pattern():
    position = {"black": "a1 b1 d1 e1 c2 a3 b2", "white": "d4 e4 d5 e5 a5 b5", "turn": "black"}
    assert (view_after("c2-c1", position).owed, len(view_after("c2-c1", position).moves)) == (1, 6)
    folk = view_after("c2-c1", position, preset="folk")
    assert (folk.owed, folk.moves) == (3, ("xa5", "xb5"))
    assert get_refusal_code("c2-c1,xd4", position, preset="folk") == "stone_is_safe"
    assert len(view_after("c2-c1,xa5,xb5", position, preset="folk").moves) == 4


def test_fewer_than_three_stones_lose():
    state = play_moves("wuhu", "b3-b2,xe5", {**NEAR_SQUARE, "white": "e5 e3 e1"})
    assert (RULES.scores(state), state.outcome) == ((1, -1), "too_few")


def test_a_side_that_cannot_step_is_skipped_or_under_folk_loses():
    position = {"black": "a2 b2 c2 e1", "white": "a1 b1 c1", "turn": "black"}
    assert view_after("e1-d1", position).colour == "black"
    assert RULES.scores(play_moves("wuhu", "e1-d1", position, preset="folk")) == (1, -1)


def test_the_third_time_that_a_position_comes_up_is_a_draw_and_the_first_counts():
    shuffle = "b3-b4,e5-e4,b4-b3,e4-e5"
    assert RULES.scores(play_moves("wuhu", f"{shuffle},b3-b4,e5-e4,b4-b3", NEAR_SQUARE)) is None
    assert RULES.scores(play_moves("wuhu", f"{shuffle},{shuffle}", NEAR_SQUARE)) == (0, 0)


def test_the_fiftieth_quiet_step_draws_unless_it_captures():
    def after(quiet_steps, *moves):
        state = replace(play_moves("wuhu", "", NEAR_SQUARE), quiet_steps=quiet_steps)
        for move in moves:
            state = RULES.play(state, RULES.read_move(move))
        return RULES.scores(state)

    assert (after(48, "b3-b4"), after(49, "b3-b4")) == (None, (0, 0))
    assert after(49, "b3-b2", "xe1") is None
