from django.db import models
from django.utils import timezone
from django.utils.translation import gettext, pgettext
from django.utils.translation import gettext_lazy as _

from accounts.models.users import User


class Notification(models.Model):
    """Something that a user is told. It is put into words, in their language, when it is read."""

    class Kind(models.TextChoices):
        FRIEND_REQUEST = "friend_request", _("Friend request")
        FRIEND = "friend", _("New friend")
        INVITATION = "invitation", _("Invitation to a table")
        ROUND = "round", _("Tournament round")
        TOURNAMENT = "tournament", _("Tournament news")
        CLUB = "club", _("Club news")
        TURN = "turn", _("Your turn")
        REVIEW = "review", _("Finished review")

    user = models.ForeignKey(
        User, models.CASCADE, related_name="notifications", db_index=False, verbose_name=_("player")
    )
    sender = models.ForeignKey(
        User, models.CASCADE, null=True, related_name="+", verbose_name=_("sent by")
    )
    kind = models.CharField(_("kind"), max_length=20, choices=Kind)
    key = models.CharField(max_length=100, help_text="What it is about. A user gets one a key.")
    template = models.TextField(help_text="In English, marked with gettext_noop.")
    values = models.JSONField(default=dict, help_text="For the template's placeholders.")
    url = models.CharField(max_length=200)
    read = models.BooleanField(_("read"), default=False)
    pushed = models.BooleanField(default=False, help_text="A worker has taken it for Web Push.")
    created_at = models.DateTimeField(_("time"), default=timezone.now, db_index=True)
    expires_at = models.DateTimeField(
        null=True, db_index=True, help_text="When it is too late to act on it."
    )

    class Meta:
        verbose_name = _("notification")
        verbose_name_plural = _("notifications")
        indexes = [models.Index(fields=["user", "-id"])]
        constraints = [
            models.UniqueConstraint(fields=["key", "user"], name="one_notification_a_key")
        ]

    def __str__(self) -> str:
        return self.get_kind_display()

    @property
    def message(self) -> str:
        """The text. `%(name)s` is the sender's present name, and `%(game)s` is translated."""
        values = dict(self.values)
        if self.sender:
            values["name"] = self.sender.username
        if "game" in values:
            values["game"] = gettext(values["game"])
        return gettext(self.template) % values

    @property
    def is_expired(self) -> bool:
        return self.expires_at is not None and self.expires_at <= timezone.now()

    @property
    def action(self) -> str:
        """The label of the button that acts on it."""
        match self.kind:
            case self.Kind.FRIEND_REQUEST:
                return gettext("Accept")
            case self.Kind.INVITATION:
                return gettext("Join")
            case self.Kind.ROUND | self.Kind.TURN:
                return pgettext("to a table", "Go")
        return gettext("View")
