from django.db import models
from django.db.models import CASCADE, F, Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models import User


class Friendship(models.Model):
    """One user's side of a friendship. It is a request until the other user has a row too."""

    user = models.ForeignKey(
        User, CASCADE, related_name="friendships", db_index=False, verbose_name=_("player")
    )
    friend = models.ForeignKey(User, CASCADE, related_name="friend_of", verbose_name=_("friend"))
    created_at = models.DateTimeField(_("asked"), default=timezone.now)
    accepted_at = models.DateTimeField(_("accepted"), null=True, db_index=True)

    class Meta:
        verbose_name = _("friendship")
        verbose_name_plural = _("friendships")
        constraints = [
            models.UniqueConstraint(fields=["user", "friend"], name="one_friendship_a_side"),
            models.CheckConstraint(condition=~Q(user=F("friend")), name="no_friend_of_oneself"),
        ]

    def __str__(self) -> str:
        return f"{self.user} → {self.friend}"


class Presence(models.Model):
    """A user who has a page or `/ws/me` open on a worker. It is dead once that worker is."""

    worker = models.CharField(max_length=32)
    user = models.ForeignKey(User, CASCADE, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["worker", "user"], name="one_presence_row")]

    def __str__(self) -> str:
        return f"{self.worker}:{self.user_id}"


class PushSubscription(models.Model):
    """A browser that has asked for Web Push."""

    user = models.ForeignKey(
        User, CASCADE, related_name="push_subscriptions", verbose_name=_("player")
    )
    endpoint = models.CharField(max_length=2000, unique=True)
    p256dh = models.CharField(max_length=100)
    auth = models.CharField(max_length=30)
    language = models.CharField(_("language"), max_length=10)
    created_at = models.DateTimeField(_("time"), default=timezone.now)

    class Meta:
        verbose_name = _("push subscription")
        verbose_name_plural = _("push subscriptions")

    def __str__(self) -> str:
        return self.service

    @property
    def service(self) -> str:
        """The push service's host. The rest of the endpoint is a secret."""
        return self.endpoint.split("/")[2]


class PushKeys(models.Model):
    """The site's VAPID keys, in one row, so that workers share them and backups have them."""

    private_pem = models.TextField()
    public_pem = models.TextField()
    application_server_key = models.CharField(max_length=100)

    def __str__(self) -> str:
        return self.application_server_key
