"""A second solver checks a sample of the puzzles: at every turn, every legal move's verdict."""

from copy import copy
from random import Random

import pytest

from review.puzzles.catalogue import get_move_key, get_puzzles
from review.puzzles.solving import Line
from tests.review.puzzles import solvers
from tests.review.puzzles.solvers import pack

SAMPLES = [1, pytest.param(6, marks=pytest.mark.slow)]
WUHU_STEPS = 4


def draw_sample(game, size, is_wanted=lambda puzzle: True):
    puzzles = Random(size).sample(list(get_puzzles(game).values()), len(get_puzzles(game)))
    wanted = filter(is_wanted, puzzles)
    return [next(wanted) for _ in range(size)]


def list_verdicts(puzzle):
    """Yield the state after each move of each turn that can be reached, and whether it is right."""
    lines, seen = [(Line(puzzle), 0)], {0, None}
    for line, index in lines:
        state, wins = line.states[-1], puzzle.positions[index].wins
        for move in line.rules.legal_moves(state):
            branch = wins.get(get_move_key(puzzle.game, str(move)))
            yield line.rules.play(state, move), branch is not None
            if branch and branch.position not in seen:
                seen.add(branch.position)
                after = copy(line)
                after.states, after.moves = [state], []
                after.follow([str(move)])
                lines.append((after, branch.position))
    assert len(lines) == len(puzzle.positions)


@pytest.mark.parametrize("size", SAMPLES)
@pytest.mark.parametrize("game", ["doudizhu", "bigtwo"])
def test_a_card_move_is_right_exactly_when_it_keeps_the_win(game, size):
    for puzzle in draw_sample(game, size):
        line = Line(puzzle)
        landlord = getattr(line.states[0], "landlord", line.seat)
        side = [line.seat] if landlord == line.seat else [s for s in range(3) if s != landlord]
        wins = solvers.make_card_solver(line.rules, side)
        for state, is_right in list_verdicts(puzzle):
            assert wins(state) == is_right, puzzle.id


@pytest.mark.parametrize("size", SAMPLES)
def test_a_right_gomoku_move_wins_and_every_other_point_loses(size):
    for puzzle in draw_sample("gomoku", size):
        for state, is_right in list_verdicts(puzzle):
            defender, solver = (
                pack(state.stones[state.colour]),
                pack(state.stones[1 - state.colour]),
            )
            proves = solvers.loses_to_fours if is_right else solvers.wins_the_race
            assert proves(defender, solver), (puzzle.id, state.placed)


def count_longest_line(puzzle, index=0):
    """Count the solver's steps in the longest way to win a Wuhu Qi puzzle."""
    branches = puzzle.positions[index].wins.items() if index is not None else []
    counts = (("-" in move) + count_longest_line(puzzle, b.position) for move, b in branches)
    return max(counts, default=0)


def wins_wuhu(rules, state, seat, steps):
    if scores := rules.scores(state):
        return scores[seat] > 0
    if state.owed:
        captures = rules.legal_moves(state)
        return any(wins_wuhu(rules, rules.play(state, move), seat, steps) for move in captures)
    own, other = pack(state.live[state.turn]), pack(state.live[state.opponent])
    search = solvers.wins_in_steps if state.turn == seat else solvers.loses_in_steps
    return any(search(own, other, limit) for limit in range(1, steps + 1))


@pytest.mark.parametrize("size", SAMPLES)
def test_a_right_wuhu_move_wins_and_no_other_wins_as_soon(size):
    # A plain search sees only a few steps ahead, so it is given the shorter puzzles.
    for puzzle in draw_sample("wuhu", size, lambda p: count_longest_line(p) <= WUHU_STEPS):
        line = Line(puzzle)
        for state, is_right in list_verdicts(puzzle):
            steps = 2 * WUHU_STEPS if is_right else WUHU_STEPS
            assert wins_wuhu(line.rules, state, line.seat, steps) == is_right, puzzle.id
