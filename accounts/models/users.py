from typing import Any, ClassVar

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.models import PermissionsMixin
from django.core.exceptions import ValidationError
from django.db import models, transaction
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts.avatars import random_avatar
from accounts.models.points import Balance, LedgerEntry
from accounts.models.site import SiteRules
from accounts.names import MAX_NAME_LENGTH, make_name_key, normalize_name, validate_name
from accounts.site_time import site_date


class UserManager(BaseUserManager["User"]):
    def named(self, name: str) -> models.QuerySet["User"]:
        return self.filter(name_key=make_name_key(name))

    def is_name_taken(self, name: str, other_than: "User") -> bool:
        return self.named(name).exclude(pk=other_than.pk).exists()

    def get_by_natural_key(self, username: str | None) -> "User":
        return self.named(username or "").get()

    def create_user(
        self, username: str, email: str | None = "", password: str | None = None, **fields: Any
    ) -> "User":
        user = self.model(username=username, email=self.normalize_email(email), **fields)
        user.set_password(password)
        with transaction.atomic():
            user.save()
            user.open_balance()
        return user

    def create_superuser(
        self, username: str, email: str | None = "", password: str | None = None
    ) -> "User":
        return self.create_user(username, email, password, is_staff=True, is_superuser=True)


class User(AbstractBaseUser, PermissionsMixin):
    username = models.CharField(
        _("name"), max_length=MAX_NAME_LENGTH, unique=True, validators=[validate_name]
    )
    name_key = models.TextField(unique=True, editable=False)
    email = models.EmailField(_("email"), blank=True)
    avatar = models.CharField(_("avatar"), max_length=20, default=random_avatar)
    motto = models.CharField(_("motto"), max_length=80, blank=True)
    language = models.CharField(_("language"), max_length=10, blank=True)
    automatic_moves = models.BooleanField(default=True, editable=False)
    appears_offline = models.BooleanField(default=False, editable=False)
    is_guest = models.BooleanField(_("guest"), default=False)
    owner = models.ForeignKey(
        "self",
        models.PROTECT,
        null=True,
        editable=False,
        related_name="bots",
        verbose_name=_("owner"),
    )
    banned_with_owner = models.BooleanField(default=False, editable=False)
    ban_reason = models.CharField(_("reason for the ban"), max_length=200, blank=True)
    banned_until = models.DateTimeField(_("banned until"), null=True, blank=True)
    is_staff = models.BooleanField(_("may use the admin"), default=False)
    is_active = models.BooleanField(_("may play"), default=True)
    is_deleted = models.BooleanField(_("deleted"), default=False)
    muted_until = models.DateTimeField(_("muted until"), null=True, blank=True)
    date_joined = models.DateTimeField(_("joined"), default=timezone.now)
    last_seen_on = models.DateField(_("last seen"), default=site_date)
    access_changed_at = models.DateTimeField(null=True, editable=False, db_index=True)

    objects: ClassVar[UserManager] = UserManager()

    USERNAME_FIELD = "username"
    EMAIL_FIELD = "email"

    class Meta:
        verbose_name = _("player")
        verbose_name_plural = _("players")
        indexes = [
            models.Index(
                fields=["last_seen_on"],
                condition=models.Q(is_guest=True, is_deleted=False),
                name="guests_by_last_visit",
            ),
            models.Index(
                fields=["id"], condition=models.Q(appears_offline=True), name="hidden_users"
            ),
            # The admin's filters, which would otherwise read every row to find a few.
            models.Index(fields=["id"], condition=models.Q(is_active=False), name="banned_users"),
            models.Index(fields=["id"], condition=models.Q(is_staff=True), name="staff_users"),
            models.Index(
                fields=["muted_until"],
                condition=models.Q(muted_until__isnull=False),
                name="muted_users",
            ),
            models.Index(
                fields=["banned_until"],
                condition=models.Q(banned_until__isnull=False),
                name="bans_by_end",
            ),
        ]

    def save(self, **options: Any) -> None:
        self.username = normalize_name(self.username)
        self.name_key = make_name_key(self.username)
        super().save(**options)

    def get_absolute_url(self) -> str:
        return reverse("player", args=[self.pk])

    def clean(self) -> None:
        super().clean()
        if User.objects.is_name_taken(self.username, other_than=self):
            raise ValidationError(gettext("That name is taken."))

    def set_password(self, raw_password: str | None) -> None:
        super().set_password(raw_password)
        if self.pk:
            self.access_changed_at = timezone.now()

    @transaction.atomic
    def open_balance(self) -> None:
        """Create the balance with the welcome gift, unless the user already has one."""
        gift = SiteRules.current().signup_reward
        self.balance, is_new = Balance.objects.get_or_create(user=self, defaults={"points": gift})
        if is_new:
            reason = LedgerEntry.Reason.SIGNUP
            self.ledger.create(amount=gift, reason=reason, cause=f"signup:{self.pk}")

    @property
    def points(self) -> int:
        return self.balance.points

    @property
    def is_bot_account(self) -> bool:
        """Whether this is a bot, which has an owner and tokens but no password."""
        return self.owner_id is not None

    @property
    def is_muted(self) -> bool:
        return self.muted_until is not None and self.muted_until > timezone.now()


def update_and_recheck_sockets(users: models.QuerySet[User], **fields: Any) -> None:
    """Update the users, and make every worker check their open sockets again."""
    users.update(access_changed_at=timezone.now(), **fields)


class Photo(models.Model):
    """An uploaded avatar. It is in the database, so that workers need no shared disk."""

    key = models.CharField(max_length=20, primary_key=True)
    user = models.OneToOneField(User, models.CASCADE, related_name="photo")
    picture = models.BinaryField()

    def __str__(self) -> str:
        return self.key


class Block(models.Model):
    blocker = models.ForeignKey(User, models.CASCADE, related_name="blocks", db_index=False)
    blocked = models.ForeignKey(User, models.CASCADE, related_name="blocked_by")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["blocker", "blocked"], name="one_block_a_pair")
        ]

    def __str__(self) -> str:
        return f"{self.blocker_id}:{self.blocked_id}"


class Token(models.Model):
    """An API token. Only its hash is stored, so a copy of the database lets nobody in."""

    digest = models.CharField(max_length=64, primary_key=True)
    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=40, blank=True, help_text="A guest's token has none.")
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.digest[:8]

    @property
    def handle(self) -> str:
        """A short id for the token, safe to put in a form."""
        return self.digest[:16]


class GuestLink(models.Model):
    """A link that logs another browser in as a guest, once. Only its token's hash is stored."""

    user = models.OneToOneField(User, models.CASCADE, primary_key=True, related_name="+")
    digest = models.CharField(max_length=64, unique=True)
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return self.digest[:8]


class Attempt(models.Model):
    """One use counted by a `Throttle`."""

    key = models.CharField(max_length=100)
    expires_at = models.DateTimeField(db_index=True)

    class Meta:
        indexes = [models.Index(fields=["key", "expires_at"])]

    def __str__(self) -> str:
        return self.key
