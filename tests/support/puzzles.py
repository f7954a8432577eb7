"""Right and wrong moves for a puzzle."""

from review.puzzles.catalogue import get_move_key
from review.puzzles.solving import Line


def list_right_moves(puzzle):
    """Return the solver's own moves in the quickest solution."""
    line, moves = Line(puzzle), []
    while line.outcome == "unfinished":
        moves.append(line.find_best_move())
        line.follow(moves[-1:])
    return moves


def find_wrong_move(puzzle):
    line = Line(puzzle)
    moves = map(str, line.rules.legal_moves(line.states[0]))
    return next(m for m in moves if get_move_key(puzzle.game, m) not in puzzle.positions[0].wins)
