import pytest

from review.analysis.calibration import load_calibration, to_chance
from review.analysis.marks import MoveReview, choose_mark, compute_accuracy


def move(loss, chance=0.5, seat=0, **fields):
    return MoveReview(seat, "h8", "h9", chance, loss, choose_mark(loss), chance - loss, **fields)


@pytest.mark.parametrize(
    ("loss", "mark"),
    [(0, None), (0.059, None), (0.06, "inaccuracy"), (0.12, "mistake"), (0.2, "blunder")],
)
def test_a_mark_follows_from_the_loss(loss, mark):
    assert choose_mark(loss) == mark


def test_a_proved_reason_can_raise_a_mark_but_never_lowers_one():
    assert choose_mark(0.01, at_least="mistake") == "mistake"
    assert choose_mark(0.5, at_least="mistake") == "blunder"


def test_accuracy_falls_with_each_worse_move_and_ignores_other_seats():
    accuracies = [compute_accuracy([move(0), move(loss)], 0) for loss in (0, 0.03, 0.1, 0.5)]
    assert accuracies[0] == 100
    assert accuracies == sorted(set(accuracies), reverse=True)
    assert compute_accuracy([move(0), move(0.5, seat=1)], 0) == 100


def test_forced_moves_and_a_long_lost_ending_do_little_for_accuracy():
    blunder = [move(0), move(0.4)]
    assert compute_accuracy(blunder + [move(0, forced=True)] * 9, 0) == compute_accuracy(blunder, 0)
    lost, open_game = ([*blunder, *[move(0, chance)] * 9] for chance in (0.02, 0.5))
    assert compute_accuracy(lost, 0) < compute_accuracy(open_game, 0)


def test_every_calibration_rises_with_the_engines_value_and_stays_short_of_certainty():
    for game, phases in load_calibration().items():
        for phase in phases:
            chances = [to_chance(game, phase, x) for x in (float("-inf"), -1, 0, 1, float("inf"))]
            assert 0 < chances[0] < chances[1] < chances[2] < chances[3] < chances[4] < 1
