from django.db import models
from django.db.models import CASCADE, Index, Q
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from game.models import Match
from game.rules import GAMES


class Review(models.Model):
    """A review, and until it is done the job that makes it. A match's has the match's id."""

    class Status(models.TextChoices):
        PENDING = "pending", _("Under way")
        DONE = "done", _("Complete")
        FAILED = "failed", _("Failed")

    id = models.UUIDField(primary_key=True)
    match = models.OneToOneField(Match, CASCADE, null=True, help_text="None for an upload.")
    game = models.CharField(max_length=20)
    record = models.JSONField()
    names = models.JSONField(default=list, help_text="An uploaded record's players.")
    requested_by = models.ManyToManyField(User, related_name="requested_reviews")
    status = models.CharField(_("state"), max_length=10, choices=Status, default=Status.PENDING)
    moves = models.JSONField(default=list, help_text="Those reviewed so far, as `MoveReview`s.")
    accuracy = models.JSONField(default=list, help_text="By seat. None if it had no choice.")
    lease = models.UUIDField(null=True, help_text="Only its holder may write.")
    leased_until = models.DateTimeField(default=timezone.now)
    failures = models.PositiveSmallIntegerField(default=0)
    created_at = models.DateTimeField(_("time"), default=timezone.now, db_index=True)

    class Meta:
        verbose_name = _("review")
        verbose_name_plural = _("reviews")
        indexes = [
            Index(fields=["created_at"], condition=Q(status="pending"), name="pending_reviews"),
            Index(fields=["created_at"], condition=Q(match=None), name="uploaded_reviews"),
        ]

    def __str__(self) -> str:
        time = timezone.localtime(self.created_at)
        return f"{gettext(GAMES[self.game].title)} {time:%Y-%m-%d %H:%M}"

    def get_absolute_url(self) -> str:
        return reverse("review", args=[self.pk])

    @property
    def progress(self) -> float:
        return len(self.moves) / len(self.record["moves"]) if self.record["moves"] else 1
