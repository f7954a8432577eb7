from typing import Any, ClassVar

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.models import PermissionsMixin
from django.core.exceptions import ValidationError
from django.db import models, transaction
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts.avatars import Avatar, random_avatar
from accounts.names import LONGEST_NAME, name_key, tidy_name, validate_name


class UserManager(BaseUserManager["User"]):
    def named(self, name: str) -> models.QuerySet["User"]:
        return self.filter(name_key=name_key(name))

    def get_by_natural_key(self, username: str | None) -> "User":
        return self.named(username or "").get()

    def create_user(
        self, username: str, email: str | None = "", password: str | None = None, **fields: Any
    ) -> "User":
        from accounts.ledger import open_account  # The ledger imports these models.

        user = self.model(username=username, email=self.normalize_email(email), **fields)
        user.set_password(password)
        with transaction.atomic():
            user.save()
            open_account(user)
        return user

    def create_superuser(
        self, username: str, email: str | None = "", password: str | None = None
    ) -> "User":
        return self.create_user(username, email, password, is_staff=True, is_superuser=True)


class User(AbstractBaseUser, PermissionsMixin):
    username = models.CharField(
        _("name"), max_length=LONGEST_NAME, unique=True, validators=[validate_name]
    )
    name_key = models.TextField(unique=True, editable=False)
    email = models.EmailField(_("email"), blank=True)
    avatar = models.CharField(_("avatar"), max_length=20, choices=Avatar, default=random_avatar)
    motto = models.CharField(_("motto"), max_length=80, blank=True)
    is_guest = models.BooleanField(_("guest"), default=False)
    is_staff = models.BooleanField(_("may use the admin"), default=False)
    is_active = models.BooleanField(_("may play"), default=True, help_text=_("Untick to ban."))
    date_joined = models.DateTimeField(_("joined"), default=timezone.now)
    access_changed_at = models.DateTimeField(null=True, editable=False, db_index=True)

    objects: ClassVar[UserManager] = UserManager()

    USERNAME_FIELD = "username"
    EMAIL_FIELD = "email"

    class Meta:
        verbose_name = _("player")
        verbose_name_plural = _("players")

    def save(self, **options: Any) -> None:
        self.username = tidy_name(self.username)
        self.name_key = name_key(self.username)
        super().save(**options)

    def clean(self) -> None:
        super().clean()
        if User.objects.named(self.username).exclude(pk=self.pk).exists():
            raise ValidationError(gettext("That name is taken."))

    def set_password(self, raw_password: str | None) -> None:
        super().set_password(raw_password)
        if self.pk:
            self.access_changed_at = timezone.now()

    @property
    def points(self) -> int:
        return self.balance.points


class Balance(models.Model):
    """The sum of a user's ledger. It has its own row so that saving a stale User cannot undo it."""

    user = models.OneToOneField(User, models.CASCADE, primary_key=True, related_name="balance")
    points = models.BigIntegerField(default=0)

    class Meta:
        indexes = [models.Index(fields=["-points", "user"])]

    def __str__(self) -> str:
        return str(self.points)


class LedgerEntry(models.Model):
    """Written only by `accounts.ledger`, and never changed. One with no user is the house's."""

    class Reason(models.TextChoices):
        SIGNUP = "signup", _("Welcome gift")
        MATCH = "match", _("Match")
        LEAVE = "leave", _("Left a match")
        ADJUSTMENT = "adjustment", _("Adjusted by an admin")

    user = models.ForeignKey(
        User, models.PROTECT, null=True, related_name="ledger", verbose_name=_("player")
    )
    amount = models.BigIntegerField(_("amount"))
    reason = models.CharField(_("reason"), max_length=20, choices=Reason)
    match = models.UUIDField(_("match"), null=True, db_index=True)
    note = models.CharField(_("note"), max_length=200, blank=True)
    admin = models.ForeignKey(
        User, models.PROTECT, null=True, related_name="+", verbose_name=_("admin")
    )
    cause = models.CharField(max_length=100, unique=True, editable=False)
    created_at = models.DateTimeField(_("time"), default=timezone.now)

    class Meta:
        ordering = ["-id"]
        verbose_name = _("ledger entry")
        verbose_name_plural = _("ledger")

    def __str__(self) -> str:
        return f"{self.amount:+} {self.get_reason_display()}"


class Token(models.Model):
    """Only the digest is kept, so a copy of the database lets nobody in."""

    digest = models.CharField(max_length=64, primary_key=True)
    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.digest[:8]


class Attempt(models.Model):
    """One use of something whose rate is limited."""

    key = models.CharField(max_length=100)
    expires_at = models.DateTimeField(db_index=True)

    class Meta:
        indexes = [models.Index(fields=["key", "expires_at"])]

    def __str__(self) -> str:
        return self.key
