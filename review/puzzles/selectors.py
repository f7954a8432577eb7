"""Read ratings and streaks, and choose a player's next puzzle."""

from collections.abc import Container
from random import Random
from typing import Any

from django.utils.translation import gettext as _

from accounts.exceptions import Denied
from accounts.models import User
from accounts.rating_formula import MAX_SIGMA, START_MU, Estimate
from review.puzzles.catalogue import Puzzle, get_puzzles
from review.puzzles.models import PuzzleRating, SolverRating, Streak

START_RATING = 1200
_PUZZLE_SIGMA = MAX_SIGMA / 2
"""A puzzle's first rating is an estimate already, so it moves more slowly than a new player's."""
_NEAREST = 12


def get_puzzle(game: str, puzzle_id: str) -> Puzzle:
    if puzzle := get_puzzles(game).get(puzzle_id):
        return puzzle
    raise Denied("no_such_puzzle", _("There is no such puzzle."), 404)


def get_solver_rating(user: User, game: str) -> SolverRating:
    """Return the stored rating, or else an unsaved first one."""
    stored = SolverRating.objects.filter(user=user, game=game).first()
    return stored or SolverRating(user=user, game=game, mu=_to_mu(START_RATING), sigma=MAX_SIGMA)


def get_puzzle_rating(puzzle: Puzzle) -> int:
    stored = PuzzleRating.objects.filter(pk=puzzle.id).first()
    return stored.rating if stored else puzzle.difficulty


def get_puzzle_defaults(puzzle: Puzzle) -> dict[str, Any]:
    """Return the fields of a puzzle's first `PuzzleRating`."""
    return {"game": puzzle.game, "mu": _to_mu(puzzle.difficulty), "sigma": _PUZZLE_SIGMA}


def choose_puzzle(game: str, rating: int, tried: Container[str], seed: str) -> Puzzle:
    """Return one of the untried puzzles nearest to `rating`, or any puzzle if none is left.

    The same seed gives the same puzzle, so asking again does not skip one that looks hard.
    """
    puzzles = list(get_puzzles(game).values())
    if not (untried := [puzzle for puzzle in puzzles if puzzle.id not in tried]):
        return Random().choice(puzzles)
    ratings = {row.puzzle: row.rating for row in PuzzleRating.objects.filter(game=game)}
    untried.sort(key=lambda puzzle: abs(ratings.get(puzzle.id, puzzle.difficulty) - rating))
    return min(untried[:_NEAREST], key=lambda puzzle: Random(f"{seed}:{puzzle.id}").random())


def export_puzzles(user: User) -> dict[str, Any]:
    ratings = user.puzzle_ratings.order_by("game")
    attempts = user.puzzle_attempts.order_by("pk")
    return {
        "ratings": {row.game: {"rating": row.rating, "in_a_row": row.run} for row in ratings},
        "attempts": list(attempts.values("game", "puzzle", "solved", "change", "created_at")),
        "streak": Streak.objects.filter(user=user).values("last_day", "days", "longest").first(),
    }


def _to_mu(rating: int) -> float:
    start, next_up = Estimate(START_MU).rating, Estimate(START_MU + 1).rating
    return START_MU + (rating - start) / (next_up - start)
