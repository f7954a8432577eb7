from collections import Counter

import pytest
from renju.check_forbid import get_foul_type

from game.rules import GAMES
from game.rules.gomoku.lines import GRID
from game.rules.gomoku.renju import find_foul
from game.rules.refusal import IllegalMove
from tests.support.matches import SeededRandom, play_moves

RULES = GAMES["gomoku"]


def scores_after(move, black="", white="", turn="black", **options):
    position = {"black": black, "white": white, "turn": turn}
    return RULES.scores(play_moves("gomoku", move, position, **options))


@pytest.mark.parametrize(
    ("stones", "move"),
    [
        ("a2 a3 a4 a5", "a1"),
        ("k15 l15 m15 n15", "o15"),
        ("k5 l4 m3 n2", "o1"),
        ("b2 c3 d4 e5", "a1"),
        ("f8 g8 i8 j8", "h8"),
    ],
)
def test_five_along_an_edge_into_a_corner_or_by_filling_the_middle(stones, move):
    assert scores_after(move, stones) == (1, -1)


def test_a_row_does_not_wrap_into_the_next():
    assert scores_after("b2", "m1 n1 o1 a2") is None


@pytest.mark.parametrize(
    ("rule", "turn", "scores"),
    [("freestyle", "black", (1, -1)), ("standard", "white", None), ("renju", "white", (-1, 1))],
)
def test_six_in_a_row(rule, turn, scores):
    assert scores_after("d8", **{turn: "a8 b8 c8 e8 f8"}, turn=turn, rule=rule) == scores


def make_full_board(without):
    """Return both colours' points, with never more than two alike in a row."""
    colours = {GRID.name(p): (p % 15 // 2 + p // 15) % 2 for p in GRID.points}
    return [{point for point, c in colours.items() if c == side} - set(without) for side in (0, 1)]


def test_a_full_board_is_a_draw_unless_the_225th_stone_wins():
    black, white = make_full_board(without=["a1"])
    assert scores_after("a1", " ".join(black), " ".join(white)) == (0, 0)
    assert scores_after("a1", " ".join(black | {"c1", "d1"}), " ".join(white - {"c1", "d1"})) == (
        1,
        -1,
    )


def test_renju_is_drawn_when_black_has_no_allowed_point():
    black, white = make_full_board(without=["c1", "o15"])
    position = (" ".join(black | {"d1"}), " ".join(white - {"d1"}))
    assert scores_after("o15", *position, turn="white", rule="renju") == (0, 0)
    assert scores_after("o15", *position, turn="white", rule="standard") is None


@pytest.mark.parametrize(
    ("black", "code"),
    [
        ("g8 i8 h7 h9", "double_three"),
        ("e8 f8 g8 h9 h10 h11", "double_four"),
        ("e8 g8 i8 k8", "double_four"),
        ("e8 f8 g8 i8 j8", "overline"),
    ],
)
def test_renju_refuses_a_foul_by_name(black, code):
    with pytest.raises(IllegalMove) as refusal:
        scores_after("h8", black, rule="renju")
    assert refusal.value.code == code
    assert (
        "h8" in RULES.view(play_moves("gomoku", "", {"black": black}, rule="renju"), None).forbidden
    )


def test_exactly_five_wins_whatever_else_the_stone_makes():
    assert scores_after("h8", "e8 f8 g8 i8 j8 h4 h5 h6 h7", rule="renju") == (1, -1)


def test_a_false_three_does_not_count():
    assert scores_after("h8", "f8 i8 h9 h10 g4 g5 g6 g7", "g3", rule="renju") is None


def test_forbidden_points_agree_with_the_renju_package_on_crowded_boards():
    kinds, seen = [None, "double_three", "double_four", "overline"], Counter()
    for rng in map(SeededRandom, range(1000)):
        side = rng.randint(7, 10)
        left, bottom = (rng.choice([0, 3, 15 - side]) for _ in range(2))
        area = [GRID.at(left + x, bottom + y) for x in range(side) for y in range(side)]
        rng.shuffle(area)
        blacks, whites = (
            int(len(area) * rng.uniform(*share)) for share in ((0.2, 0.45), (0.05, 0.3))
        )
        black, white = frozenset(area[:blacks]), frozenset(area[blacks : blacks + whites])
        cells = [(point in black) + 2 * (point in white) for point in GRID.points]
        board = [cells[top : top + 15] for top in range(0, 225, 15)]
        for point in area[blacks + whites :]:
            theirs = kinds[get_foul_type(board, *divmod(point, 15))]
            assert find_foul(black, white, point) == theirs, (GRID.names(black), GRID.name(point))
            seen[theirs] += 1
    assert min(seen[kind] for kind in kinds) > 200


@pytest.mark.parametrize(
    ("choice", "black_seat", "stones"),
    [
        ("take black", 1, 3),
        ("take white", 0, 3),
        ("place two,a1,a2,take black", 0, 5),
        ("place two,a1,a2,take white", 1, 5),
    ],
)
def test_after_swap2_white_moves_next(choice, black_seat, stones):
    state = play_moves("gomoku", f"h8,h9,h10,{choice}", opening="swap2")
    view = RULES.view(state, None)
    assert (view.black_seat, state.turn, view.colour) == (black_seat, 1 - black_seat, "white")
    assert (len(view.black), len(view.white)) == (stones // 2 + 1, stones // 2)


@pytest.mark.parametrize(
    ("moves", "code"),
    [
        ("h8,h8", "point_taken"),
        ("p1", "unreadable_move"),
        ("a16", "unreadable_move"),
        ("h8,take black", "nothing_to_choose"),
        ("h8,h9,h10,h11", "must_choose"),
        ("h8,h9,h10,place two,a1,a2,place two", "must_choose"),
    ],
)
def test_illegal_moves(moves, code):
    with pytest.raises(IllegalMove) as refusal:
        play_moves("gomoku", moves, opening="swap2")
    assert refusal.value.code == code
