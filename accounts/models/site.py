"""Site-wide settings and notices that admins edit, and the audit trail."""

from typing import ClassVar

from django.conf import settings
from django.contrib.admin.models import LogEntry
from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts import sql

_FROM_1_TO_1000 = [MinValueValidator(1), MaxValueValidator(1000)]


def starting_points() -> int:
    return settings.TEAHOUSE_STARTING_POINTS


def leaving_penalty() -> int:
    return settings.TEAHOUSE_LEAVING_PENALTY


class SiteRules(models.Model):
    """The site's rules, in a single row. The defaults hold until an admin first saves it."""

    id = models.PositiveSmallIntegerField(primary_key=True, default=1, editable=False)
    registration_open = models.BooleanField(_("anyone may register"), default=True)
    guests_allowed = models.BooleanField(_("guests may play"), default=True)
    guests_organise = models.BooleanField(_("guests may organise tournaments"), default=True)
    guest_days = models.PositiveIntegerField(
        _("days until an unused guest expires"), default=30, validators=_FROM_1_TO_1000
    )
    signup_reward = models.PositiveIntegerField(_("Welcome gift"), default=starting_points)
    daily_reward = models.PositiveIntegerField(_("Daily visit"), default=50)
    top_up_reward = models.PositiveIntegerField(_("Top-up for an empty purse"), default=300)
    first_win_reward = models.PositiveIntegerField(_("First win of the day"), default=30)
    streak_reward = models.PositiveIntegerField(_("Winning streak"), default=30)
    streak_length = models.PositiveIntegerField(
        _("wins that make a streak"), default=3, validators=_FROM_1_TO_1000
    )
    leaving_penalty = models.PositiveIntegerField(_("Left a match"), default=leaving_penalty)
    timeouts_penalty = models.PositiveIntegerField(_("Ran out of time again"), default=10)
    first_wait_seconds = models.PositiveIntegerField(
        _("seconds of waiting before quick match"),
        default=30,
        validators=[MaxValueValidator(3600)],
        help_text=_("It doubles with each penalty, up to an hour. A clean day resets it."),
    )
    full_weight_matches = models.PositiveIntegerField(
        _("matches against one opponent that count whole in six days"),
        default=60,
        validators=[MinValueValidator(1), MaxValueValidator(100_000)],
        help_text=_("Further matches count less for all at the table: half, at twice as many."),
    )
    filtered_words = models.TextField(
        _("filtered words"),
        blank=True,
        help_text=_("One a line. Chat shows stars instead; names, mottos and titles are refused."),
    )

    class Meta:
        verbose_name = verbose_name_plural = _("site rules")

    def __str__(self) -> str:
        return gettext("Site rules")

    @classmethod
    def current(cls) -> "SiteRules":
        return sql.fetch_object(cls, "true") or cls()


class SiteProfile(models.Model):
    """How the site presents itself, in a single row. `SiteRules`, read often, stays small."""

    id = models.PositiveSmallIntegerField(primary_key=True, default=1, editable=False)
    name = models.CharField(
        _("site's name"),
        max_length=40,
        blank=True,
        help_text=_("Leave empty for “Teahouse”, in each visitor's language."),
    )
    welcome = models.TextField(
        _("welcome text"),
        max_length=300,
        blank=True,
        help_text=_("A line or two for the home page. Anyone can read it."),
    )
    logo_key = models.CharField(max_length=16, blank=True, editable=False)
    logo = models.BinaryField(default=b"", help_text="A small WebP.")
    icon = models.BinaryField(default=b"", help_text="The logo as a large PNG.")
    invitation_code = models.CharField(
        _("invitation code"),
        max_length=40,
        blank=True,
        help_text=_(
            "New players and guests must give it once. Those already here are not asked. "
            "Leave empty to let anyone in."
        ),
    )

    class Meta:
        verbose_name = verbose_name_plural = _("name, logo and invitation")

    def __str__(self) -> str:
        return gettext("Name, logo and invitation")

    @classmethod
    def current(cls) -> "SiteProfile":
        return cls.objects.first() or cls()


class AnnouncementManager(models.Manager["Announcement"]):
    def showing(self) -> models.QuerySet["Announcement"]:
        now = timezone.now()
        return self.filter(starts_at__lte=now).exclude(ends_at__lte=now).order_by("pk")


class Announcement(models.Model):
    text = models.TextField(_("text"), max_length=500)
    starts_at = models.DateTimeField(_("from"), default=timezone.now)
    ends_at = models.DateTimeField(_("until"), null=True, blank=True)

    objects: ClassVar[AnnouncementManager] = AnnouncementManager()

    class Meta:
        verbose_name = _("announcement")
        verbose_name_plural = _("announcements")

    def __str__(self) -> str:
        return self.text

    def clean(self) -> None:
        if self.starts_at and self.ends_at and self.ends_at <= self.starts_at:
            raise ValidationError(gettext("The end must come after the start."))


class AuditEntry(LogEntry):
    class Meta:
        proxy = True
        default_permissions = ["view"]
        verbose_name = verbose_name_plural = _("audit trail")
