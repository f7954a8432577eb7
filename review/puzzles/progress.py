"""The caller's progress at puzzles: in the database for a user, in the session for a visitor."""

from dataclasses import dataclass
from datetime import date
from typing import Any

from django.contrib.sessions.backends.base import SessionBase
from django.http import HttpRequest

from accounts.models import User
from accounts.site_time import site_date
from review.puzzles import selectors, services
from review.puzzles.catalogue import Puzzle, get_daily_puzzle, get_puzzles
from review.puzzles.models import Streak

_ATTEMPTS_KEY, _DAY_KEY = "puzzle_attempts", "puzzle_day"
_VISITOR_STEP = 60
"""How much harder a visitor's next puzzle is after a solve, and easier after a miss."""


@dataclass(frozen=True, slots=True)
class Standing:
    """What a puzzle's page shows about the caller. A visitor has no ratings."""

    puzzle_rating: int
    solved: bool | None
    """How the first attempt went, if there has been one."""
    streak: int
    rating: int | None = None
    change: int | None = None
    run: int = 0


class UserProgress:
    def __init__(self, user: User) -> None:
        self._user = user

    def record(self, puzzle: Puzzle, solved: bool) -> None:
        services.record_attempt(self._user, puzzle, solved)
        if solved and is_daily(puzzle):
            services.extend_streak(self._user, site_date())

    def choose_next(self, game: str) -> Puzzle:
        tried = set(self._user.puzzle_attempts.filter(game=game).values_list("puzzle", flat=True))
        rating = selectors.get_solver_rating(self._user, game).rating
        return selectors.choose_puzzle(game, rating, tried, str(self._user.pk))

    def get_streak(self) -> tuple[int, bool]:
        """Return the streak's days, and whether today is one of them."""
        streak, today = Streak.objects.filter(user=self._user).first(), site_date()
        return (streak.get_days(today), streak.last_day == today) if streak else (0, False)

    def get_standing(self, puzzle: Puzzle) -> Standing:
        attempt = self._user.puzzle_attempts.filter(puzzle=puzzle.id).first()
        solver = selectors.get_solver_rating(self._user, puzzle.game)
        return Standing(
            puzzle_rating=selectors.get_puzzle_rating(puzzle),
            solved=attempt.solved if attempt else None,
            streak=self.get_streak()[0],
            rating=solver.rating,
            change=attempt.change if attempt else None,
            run=solver.run,
        )


class VisitorProgress:
    def __init__(self, session: SessionBase) -> None:
        self._session = session

    def record(self, puzzle: Puzzle, solved: bool) -> None:
        attempts = self._session.get(_ATTEMPTS_KEY, {})
        attempts.setdefault(puzzle.game, {}).setdefault(puzzle.id, solved)
        self._session[_ATTEMPTS_KEY] = attempts
        if solved and is_daily(puzzle):
            self._session[_DAY_KEY] = site_date().isoformat()

    def choose_next(self, game: str) -> Puzzle:
        tried = self._get_attempts(game)
        lead = 2 * sum(tried.values()) - len(tried)
        return selectors.choose_puzzle(
            game, selectors.START_RATING + _VISITOR_STEP * lead, tried, ""
        )

    def get_streak(self) -> tuple[int, bool]:
        return 0, self._session.get(_DAY_KEY) == site_date().isoformat()

    def get_standing(self, puzzle: Puzzle) -> Standing:
        solved = self._get_attempts(puzzle.game).get(puzzle.id)
        return Standing(selectors.get_puzzle_rating(puzzle), solved, streak=0)

    def _get_attempts(self, game: str) -> dict[str, bool]:
        return dict(self._session.get(_ATTEMPTS_KEY, {}).get(game, {}))


def get_progress(request: HttpRequest, user: User | None) -> UserProgress | VisitorProgress:
    return UserProgress(user) if user else VisitorProgress(request.session)


def is_daily(puzzle: Puzzle) -> bool:
    return puzzle.id == get_daily_puzzle(site_date()).id


def adopt_visitor_progress(request: HttpRequest, user: User, **_signal: Any) -> None:
    """Give a user the attempts made before logging in, unrated: they were first attempts."""
    for game, attempts in request.session.pop(_ATTEMPTS_KEY, {}).items():
        for puzzle_id, solved in attempts.items():
            if puzzle := get_puzzles(game).get(puzzle_id):
                services.record_attempt(user, puzzle, solved, is_rated=False)
    if day := request.session.pop(_DAY_KEY, None):
        services.extend_streak(user, date.fromisoformat(day))
