"""A club's rows. Scores are not stored: `clubs.boards` adds them up from the matches' results."""

import secrets

from django.db import models
from django.db.models import CASCADE, SET_NULL, Q, UniqueConstraint
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from game.models import Match, Table

CODE_DIGITS = 10
"""More than a table's or a tournament's, so that a typed code tells which it is."""
MAX_NAME_LENGTH = 40


def generate_code() -> str:
    return f"{secrets.randbelow(10**CODE_DIGITS):0{CODE_DIGITS}}"


class Club(models.Model):
    """Whatever changes a club locks this row first."""

    code = models.CharField(_("code"), max_length=CODE_DIGITS, unique=True, default=generate_code)
    name = models.CharField(_("name"), max_length=MAX_NAME_LENGTH)
    founder = models.ForeignKey(
        User, SET_NULL, null=True, related_name="clubs_founded", verbose_name=_("founder")
    )
    version = models.PositiveIntegerField(default=0, help_text="Rises with all changes but chat.")
    chat_version = models.PositiveIntegerField(default=0)
    created_at = models.DateTimeField(_("opened"), default=timezone.now)

    class Meta:
        verbose_name = _("club")
        verbose_name_plural = _("clubs")

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("club", args=[self.code])

    @property
    def spaced_code(self) -> str:
        return f"{self.code[:3]} {self.code[3:6]} {self.code[6:]}"


class Membership(models.Model):
    class Role(models.TextChoices):
        ORGANISER = "organiser", _("Organiser")
        MEMBER = "member", _("Club member")
        REMOVED = "removed", _("Removed")

    club = models.ForeignKey(
        Club, CASCADE, related_name="memberships", db_index=False, verbose_name=_("club")
    )
    user = models.ForeignKey(User, CASCADE, related_name="memberships", verbose_name=_("player"))
    role = models.CharField(_("status"), max_length=10, choices=Role, default=Role.MEMBER)
    joined_at = models.DateTimeField(_("time"), default=timezone.now)

    class Meta:
        verbose_name = _("club member")
        verbose_name_plural = _("club members")
        constraints = [UniqueConstraint(fields=["club", "user"], name="one_membership_a_user")]

    def __str__(self) -> str:
        return str(self.user)

    @property
    def is_organiser(self) -> bool:
        return self.role == self.Role.ORGANISER


BELONGS = ~Q(role=Membership.Role.REMOVED)
"""The memberships in force. A removed member's row stays, so that the link does not let them in."""


class ClubTable(models.Model):
    """A table of a club. The row is deleted once it has closed and its matches are counted."""

    table = models.OneToOneField(Table, CASCADE, primary_key=True, related_name="club_table")
    club = models.ForeignKey(Club, CASCADE, related_name="tables")

    def __str__(self) -> str:
        return str(self.pk)


class Night(models.Model):
    """A run of matches at a club's tables. It begins when the first of them ends."""

    club = models.ForeignKey(Club, CASCADE, related_name="nights", verbose_name=_("club"))
    started_at = models.DateTimeField(_("time"))
    last_match_at = models.DateTimeField()
    ended_at = models.DateTimeField(_("until"), null=True)

    class Meta:
        verbose_name = _("club night")
        verbose_name_plural = _("club nights")
        constraints = [
            UniqueConstraint(fields=["club"], condition=Q(ended_at=None), name="one_night_at_once")
        ]

    def __str__(self) -> str:
        return f"{self.club} {timezone.localdate(self.started_at)}"

    def get_absolute_url(self) -> str:
        return reverse("club_night", args=[self.club.code, self.pk])


class NightMatch(models.Model):
    """Says for which night a match counts. The match is the key, so it counts only once."""

    match = models.OneToOneField(Match, CASCADE, primary_key=True, related_name="night_match")
    night = models.ForeignKey(Night, CASCADE, related_name="matches")

    def __str__(self) -> str:
        return str(self.pk)


class ChatLine(models.Model):
    club = models.ForeignKey(Club, CASCADE, related_name="chat", verbose_name=_("club"))
    user = models.ForeignKey(User, CASCADE, related_name="+", verbose_name=_("player"))
    text = models.TextField(_("line"))
    reported_by = models.ManyToManyField(User, related_name="+", verbose_name=_("reported by"))
    created_at = models.DateTimeField(_("time"), default=timezone.now)

    class Meta:
        verbose_name = _("line of club chat")
        verbose_name_plural = _("club chat")

    def __str__(self) -> str:
        return self.text
