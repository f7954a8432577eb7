"""Seasons, which admins add, and the rows that only `accounts.ranking` writes."""

from datetime import datetime
from typing import ClassVar

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts import sql
from accounts.models.users import User
from accounts.rating_formula import Estimate


class SeasonManager(models.Manager["Season"]):
    def at(self, moment: datetime) -> "Season | None":
        (rows,) = sql.run_together(self.select_at(moment))
        return next(iter(sql.build_objects(Season, rows)), None)

    def select_at(self, moment: datetime) -> sql.Statement:
        """Build the SELECT of the season that runs at the moment, if there is one."""
        latest = "SELECT * FROM accounts_season WHERE starts_at <= %s ORDER BY starts_at DESC"
        select = f"SELECT id, name, starts_at, ends_at FROM ({latest} LIMIT 1) AS latest"
        return sql.Statement(f"{select} WHERE ends_at IS NULL OR ends_at > %s", [moment, moment])


class Season(models.Model):
    name = models.CharField(_("name"), max_length=40, unique=True)
    starts_at = models.DateTimeField(
        _("from"), blank=True, help_text=_("Leave empty to start now.")
    )
    ends_at = models.DateTimeField(
        _("until"), null=True, blank=True, help_text=_("Leave empty to end when the next starts.")
    )

    objects: ClassVar[SeasonManager] = SeasonManager()

    class Meta:
        ordering = ["-starts_at"]
        verbose_name = _("season")
        verbose_name_plural = _("seasons")

    def __str__(self) -> str:
        return self.name

    @property
    def has_started(self) -> bool:
        return self.starts_at <= timezone.now()

    @property
    def has_ended(self) -> bool:
        return self.has_started and Season.objects.at(timezone.now()) != self

    @property
    def end(self) -> datetime | None:
        """The season's own end, or the start of the next season if that is sooner."""
        following = Season.objects.filter(starts_at__gt=self.starts_at).last()
        ends = (self.ends_at, following.starts_at if following else None)
        return min(filter(None, ends), default=None)


class Skill(models.Model):
    """One player's current rating at one game, as openskill's mean and deviation."""

    user = models.ForeignKey(User, models.CASCADE, related_name="skills", db_index=False)
    game = models.CharField(max_length=20)
    mu = models.FloatField(default=25)
    sigma = models.FloatField(default=25 / 3)
    matches = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "game"], name="one_skill_a_game")]

    def __str__(self) -> str:
        return f"{self.game} {self.rating}"

    @property
    def estimate(self) -> Estimate:
        return Estimate(self.mu, self.sigma, self.matches)

    @property
    def rating(self) -> int:
        return self.estimate.rating


class Standing(models.Model):
    """One player's row on one leaderboard. `board` is a `Leaderboard.key`."""

    board = models.CharField(max_length=50)
    user = models.ForeignKey(User, models.CASCADE, related_name="standings", db_index=False)
    value = models.BigIntegerField(default=0)
    matches = models.PositiveIntegerField(default=0)
    wins = models.PositiveIntegerField(default=0)
    provisional = models.BooleanField(default=False, help_text="On a board by rating.")
    listed = models.BooleanField(default=True, help_text="Not while banned.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "board"], name="one_line_a_board")]
        indexes = [
            models.Index(
                fields=["board", "-value", "user"],
                condition=models.Q(listed=True),
                name="standings_in_order",
            )
        ]

    def __str__(self) -> str:
        return f"{self.board} {self.value}"


class Tally(models.Model):
    """How many players on a leaderboard have one value. A place is a sum over these rows."""

    board = models.CharField(max_length=50)
    value = models.BigIntegerField()
    # Signed, as a change is stored by inserting it, and is checked before it is added to the row.
    players = models.IntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["board", "value"], name="one_tally_a_value")]

    def __str__(self) -> str:
        return f"{self.board} {self.value}: {self.players}"


class UntalliedMatch(models.Model):
    """A rated match that is still to be added to the leaderboards. Deleted as that is done."""

    match = models.UUIDField()
    outcome = models.JSONField(help_text="A `RatedOutcome`.")

    def __str__(self) -> str:
        return str(self.match)


class Victory(models.Model):
    """A rated win over one opponent. A draw is a win for each."""

    match = models.UUIDField(db_index=True)
    winner = models.ForeignKey(User, models.CASCADE, related_name="+", db_index=False)
    loser = models.ForeignKey(User, models.CASCADE, related_name="+", db_index=False)
    at = models.DateTimeField(db_index=True)

    class Meta:
        indexes = [models.Index(fields=["winner", "loser", "at"])]

    def __str__(self) -> str:
        return f"{self.winner_id} over {self.loser_id}"


class FrequentOpponents(Victory):
    """A proxy that only gives an admin page its name and its permission."""

    class Meta:
        proxy = True
        default_permissions = ["view"]
        verbose_name = verbose_name_plural = _("frequent opponents")
