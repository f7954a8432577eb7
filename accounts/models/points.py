from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

CORRECTION_PREFIX = "correction:"
"""Starts the `cause` of an entry that is made because another match was voided."""


class Balance(models.Model):
    """The sum of a user's ledger, and the counters that rewards and penalties depend on.

    Whatever moves points locks this row first. It is separate from User, so that saving a stale
    User cannot overwrite it.
    """

    user = models.OneToOneField("User", models.CASCADE, primary_key=True, related_name="balance")
    points = models.BigIntegerField(default=0)
    streak = models.PositiveIntegerField(default=0, help_text="Wins in a row.")
    won_on = models.DateField(null=True)
    lost_on_time_at = models.DateTimeField(null=True)
    offences = models.PositiveIntegerField(default=0, help_text="Since the last clean day.")
    offended_at = models.DateTimeField(null=True)

    class Meta:
        indexes = [models.Index(fields=["-points", "user"])]

    def __str__(self) -> str:
        return str(self.points)


class Incident(models.Model):
    """An offence or a loss on time. It is kept so that penalties can be redone after a void."""

    class Kind(models.TextChoices):
        OFFENCE = "offence"
        LOSS_ON_TIME = "loss_on_time"

    user = models.ForeignKey("User", models.CASCADE, related_name="+")
    match = models.UUIDField(null=True, db_index=True)
    kind = models.CharField(max_length=20, choices=Kind)
    at = models.DateTimeField()

    def __str__(self) -> str:
        return f"{self.user_id} {self.kind}"


class LedgerEntry(models.Model):
    """One change of a balance. An entry with no user is the house's.

    `cause` is unique, so nothing is paid twice. Store entries with `points.ledger.post_entries`.
    """

    class Reason(models.TextChoices):
        SIGNUP = "signup", _("Welcome gift")
        MATCH = "match", _("Match")
        LEAVE = "leave", _("Left a match")
        TIMEOUTS = "timeouts", _("Ran out of time again")
        DAILY = "daily", _("Daily visit")
        TOP_UP = "top_up", _("Top-up for an empty purse")
        FIRST_WIN = "first_win", _("First win of the day")
        STREAK = "streak", _("Winning streak")
        TOURNAMENT = "tournament", _("Place in a tournament")
        REVERSAL = "reversal", _("Match voided by an admin")
        ADJUSTMENT = "adjustment", _("Adjusted by an admin")

    user = models.ForeignKey(
        "User",
        models.PROTECT,
        null=True,
        related_name="ledger",
        verbose_name=_("player"),
        db_index=False,
    )
    amount = models.BigIntegerField(_("amount"))
    reason = models.CharField(_("reason"), max_length=20, choices=Reason)
    match = models.UUIDField(_("match"), null=True, db_index=True)
    note = models.CharField(_("note"), max_length=200, blank=True)
    admin = models.ForeignKey(
        "User", models.PROTECT, null=True, related_name="+", verbose_name=_("admin")
    )
    cause = models.CharField(max_length=100, unique=True, editable=False)
    created_at = models.DateTimeField(_("time"), default=timezone.now)

    class Meta:
        ordering = ["-id"]
        indexes = [models.Index(fields=["user", "-id"]), models.Index(fields=["reason", "-id"])]
        verbose_name = _("ledger entry")
        verbose_name_plural = _("ledger")

    def __str__(self) -> str:
        return f"{self.amount:+} {self.get_reason_display()}"

    @property
    def is_correction(self) -> bool:
        """Whether it pays or takes back a reward or a penalty because another match was voided."""
        return self.cause.startswith(CORRECTION_PREFIX)
