"""What the site stores about puzzles. The puzzles themselves are files: see `catalogue`."""

from datetime import date, timedelta

from django.conf import settings
from django.db import models
from django.utils.translation import gettext_lazy as _

from accounts.rating_formula import Estimate


class Rating(models.Model):
    """A rating, and the rated attempts that it rests on."""

    game = models.CharField(_("game"), max_length=40)
    mu = models.FloatField()
    sigma = models.FloatField()
    attempts = models.PositiveIntegerField(_("attempts"), default=0)
    solved = models.PositiveIntegerField(_("solved"), default=0)

    class Meta:
        abstract = True

    @property
    def estimate(self) -> Estimate:
        return Estimate(self.mu, self.sigma, self.attempts)

    @property
    def rating(self) -> int:
        return self.estimate.rating


class PuzzleRating(Rating):
    """A puzzle has no row until its first rated attempt."""

    puzzle = models.CharField(_("puzzle"), max_length=16, primary_key=True)

    class Meta:
        verbose_name = _("puzzle")
        verbose_name_plural = _("puzzles")

    def __str__(self) -> str:
        return self.puzzle


class SolverRating(Rating):
    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, "puzzle_ratings", verbose_name=_("player")
    )
    run = models.PositiveIntegerField(_("solved in a row"), default=0)

    class Meta:
        verbose_name = _("puzzle rating")
        verbose_name_plural = _("puzzle ratings")
        constraints = [models.UniqueConstraint(fields=["user", "game"], name="one_puzzle_rating")]

    def __str__(self) -> str:
        return f"{self.user} {self.game}"


class Attempt(models.Model):
    """A player's first attempt at a puzzle. Later ones are not stored."""

    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, "puzzle_attempts", verbose_name=_("player")
    )
    game = models.CharField(_("game"), max_length=40)
    puzzle = models.CharField(_("puzzle"), max_length=16)
    solved = models.BooleanField(_("solved"))
    change = models.IntegerField(_("change of rating"), null=True)
    """None if the attempt was made before logging in."""
    created_at = models.DateTimeField(_("time"), auto_now_add=True)

    class Meta:
        verbose_name = _("puzzle attempt")
        verbose_name_plural = _("puzzle attempts")
        constraints = [models.UniqueConstraint(fields=["user", "puzzle"], name="one_first_attempt")]

    def __str__(self) -> str:
        return f"{self.user} {self.puzzle}"


class Streak(models.Model):
    """The days in a row on which a player has solved the daily puzzle."""

    user = models.OneToOneField(
        settings.AUTH_USER_MODEL, models.CASCADE, primary_key=True, related_name="puzzle_streak"
    )
    last_day = models.DateField()
    days = models.PositiveIntegerField(default=1)
    longest = models.PositiveIntegerField(default=1)

    def __str__(self) -> str:
        return f"{self.user} {self.days}"

    def get_days(self, today: date) -> int:
        """Return the streak's length. It lasts until a whole day has been missed."""
        return self.days if self.last_day >= today - timedelta(days=1) else 0
