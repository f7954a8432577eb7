"""Store attempts, and the ratings and streaks that follow from them."""

from collections.abc import Iterable
from datetime import date
from typing import Any

from django.db import transaction

from accounts.models import User
from accounts.rating_formula import rate_match
from review.puzzles import selectors
from review.puzzles.catalogue import Puzzle
from review.puzzles.models import Attempt, PuzzleRating, SolverRating, Streak


@transaction.atomic
def record_attempt(user: User, puzzle: Puzzle, solved: bool, is_rated: bool = True) -> None:
    """Store and rate the user's attempt, unless they have made one at this puzzle already."""
    if not _lock_user(user) or user.puzzle_attempts.filter(puzzle=puzzle.id).exists():
        return
    change = _rate(user, puzzle, solved) if is_rated else None
    user.puzzle_attempts.create(game=puzzle.game, puzzle=puzzle.id, solved=solved, change=change)


@transaction.atomic
def extend_streak(user: User, day: date) -> None:
    """Count `day` as one on which the user solved the daily puzzle."""
    if not _lock_user(user):
        return
    streak, _ = Streak.objects.get_or_create(user=user, defaults={"last_day": day})
    if day > streak.last_day:
        streak.days, streak.last_day = streak.get_days(day) + 1, day
        streak.longest = max(streak.longest, streak.days)
        streak.save()


def erase_puzzle_history(users: Iterable[User], **_signal: Any) -> None:
    for model in (Attempt, SolverRating, Streak):
        model.objects.filter(user__in=users).delete()


def _lock_user(user: User) -> bool:
    """Make the user's other requests wait. Return False if the account has just been deleted."""
    return bool(User.objects.filter(pk=user.pk, is_deleted=False).select_for_update().values("pk"))


def _rate(user: User, puzzle: Puzzle, solved: bool) -> int:
    """Rate the attempt as a match of player against puzzle, and return the player's change."""
    solver = selectors.get_solver_rating(user, puzzle.game)
    rows = PuzzleRating.objects.select_for_update()
    opponent, _ = rows.get_or_create(selectors.get_puzzle_defaults(puzzle), puzzle=puzzle.id)
    before = solver.rating
    solver.run = solver.run + 1 if solved else 0
    scores = (1, -1) if solved else (-1, 1)
    estimates = rate_match([solver.estimate, opponent.estimate], scores, in_teams=False)
    for row, estimate in zip((solver, opponent), estimates, strict=True):
        row.mu, row.sigma, row.attempts = estimate.mu, estimate.sigma, estimate.matches
        row.solved += solved
        row.save()
    return solver.rating - before
