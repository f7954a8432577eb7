"""Matches, their records and each seat's result."""

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from accounts.ratings import PROVISIONAL_MATCHES, Estimate
from game.models.tables import Table
from game.rules import GAMES

IS_WIN = models.Q(score__gt=0, left=False)
"""The results that lengthen a streak."""
_IS_RATED = models.Q(rating__isnull=False)


class Match(models.Model):
    class Unranked(models.TextChoices):
        """Why a match is not on the leaderboards."""

        COMPANY = "company", _("Not rated: a guest or a computer played.")
        CASUAL = "casual", _("Not rated: a casual table.")
        REPEATED = "repeated", _("Not rated: too many recent wins over the same opponent.")
        VOIDED = "voided", _("Match voided by an admin")

    id = models.UUIDField(primary_key=True)
    table = models.ForeignKey(Table, models.PROTECT, related_name="matches")
    game = models.CharField(max_length=20)
    record = models.JSONField(null=True)
    sealed = models.BooleanField(default=True, help_text="The record's secret is still in use.")
    started_at = models.DateTimeField(_("time"), default=timezone.now)
    ended_at = models.DateTimeField(null=True, db_index=True)
    stake = models.PositiveSmallIntegerField(_("Stake"), default=0)
    unranked = models.CharField(max_length=10, choices=Unranked, blank=True)
    weight = models.PositiveSmallIntegerField(
        default=100, help_text="How much it counts if rated, in per cent. Fixed as it starts."
    )
    receipt = models.JSONField(null=True, help_text="Where and how it was counted.")
    rewards = models.JSONField(null=True, help_text="What a win could earn as it ended.")

    class Meta:
        verbose_name = _("match")
        verbose_name_plural = _("matches")
        indexes = [models.Index(fields=["-started_at", "-id"])]

    def __str__(self) -> str:
        started_at = timezone.localtime(self.started_at)
        return f"{self.title} {started_at:%Y-%m-%d %H:%M}"

    @property
    def title(self) -> str:
        return gettext(GAMES[self.game].title)

    @property
    def is_counted(self) -> bool:
        """Whether the match counts on the leaderboards."""
        return self.receipt is not None and not self.unranked


class Result(models.Model):
    """One seat's result in a finished match. A computer's has no user."""

    RATING_FIELDS = ("rating", "rating_change", "mu", "sigma", "rated_matches")

    match = models.ForeignKey(Match, models.CASCADE, related_name="results", db_index=False)
    seat = models.PositiveSmallIntegerField()
    user = models.ForeignKey(
        User, models.PROTECT, null=True, related_name="results", db_index=False
    )
    name = models.TextField(help_text="A computer's. Pages show a user's present name.")
    score = models.BigIntegerField(_("score"))
    game = models.CharField(max_length=20, default="")
    rating = models.IntegerField(_("Rating"), null=True)
    rating_change = models.IntegerField(null=True)
    mu = models.FloatField(null=True)
    sigma = models.FloatField(null=True)
    rated_matches = models.PositiveIntegerField(null=True, help_text="This one included.")
    left = models.BooleanField(default=False, help_text="The computer finished the hand.")
    voided = models.BooleanField(_("voided"), default=False)

    class Meta:
        verbose_name = _("result")
        verbose_name_plural = _("results")
        indexes = [
            models.Index(fields=["user", "-id"]),
            models.Index(fields=["game", "id"], condition=_IS_RATED, name="rated_by_game"),
            models.Index(fields=["user", "game", "id"], condition=_IS_RATED, name="rated_by_user"),
        ]
        constraints = [models.UniqueConstraint(fields=["match", "seat"], name="one_result_a_seat")]

    def __str__(self) -> str:
        return f"{self.name} {self.score:+}"

    @property
    def points(self) -> int:
        return self.score * self.match.stake

    @property
    def is_win(self) -> bool:
        return self.score > 0 and not self.left

    @property
    def is_provisional(self) -> bool:
        return self.rated_matches is not None and self.rated_matches < PROVISIONAL_MATCHES

    @property
    def estimate(self) -> Estimate:
        """The player's skill estimate after this rated match."""
        assert self.mu is not None
        assert self.sigma is not None
        return Estimate(self.mu, self.sigma, self.rated_matches or 0)

    @property
    def rating_values(self) -> list[float | None]:
        return [getattr(self, name) for name in self.RATING_FIELDS]

    def set_rating(self, before: Estimate, after: Estimate) -> None:
        self.rating, self.rating_change = after.rating, after.rating - before.rating
        self.mu, self.sigma, self.rated_matches = after.mu, after.sigma, after.matches

    def clear_rating(self) -> None:
        for name in self.RATING_FIELDS:
            setattr(self, name, None)
