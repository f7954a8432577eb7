from itertools import islice

import pytest

from review.puzzles.catalogue import get_puzzles
from review.puzzles.solving import Line
from scripts.puzzles.__main__ import find_puzzles, rate

pytestmark = pytest.mark.slow


def generate(game, count):
    return list(rate(list(islice(find_puzzles(game, seed=1), count))))


@pytest.mark.parametrize("game", ["doudizhu", "bigtwo"])
def test_a_new_card_puzzle_can_be_won(game):
    (puzzle,) = generate(game, 1)
    line = Line(puzzle)
    line.finish()
    assert line.rules.scores(line.states[-1])[line.seat] > 0


@pytest.mark.parametrize("game", ["gomoku", "wuhu"])
def test_the_default_seed_finds_the_shipped_board_puzzles(game, engines):
    for puzzle in generate(game, 2):
        assert puzzle.positions == get_puzzles(game)[puzzle.id].positions
