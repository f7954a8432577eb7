"""Rate limits that are counted in the database, so that all workers share them."""

import hashlib
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta
from ipaddress import IPv6Address, IPv6Network

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import HttpRequest
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts import sql
from accounts.exceptions import Denied
from accounts.models import Attempt, User
from accounts.names import make_name_key


@dataclass(frozen=True, slots=True)
class Throttle:
    """Allows `limit` uses of `key` in any `period`. A limit of `sys.maxsize` is no limit."""

    key: str
    limit: int
    period: timedelta

    def is_exhausted(self) -> bool:
        if self._is_disabled:
            return False
        recent = Attempt.objects.filter(key=self.key, expires_at__gt=timezone.now())
        return recent.count() >= self.limit

    @property
    def _is_disabled(self) -> bool:
        return self.limit >= sys.maxsize

    def try_consume(self) -> bool:
        """Count one use if the limit allows it, in one atomic step. Return whether it did."""
        if self._is_disabled:
            return True
        # A flood of refused requests takes no lock.
        if self.is_exhausted():
            return False
        with transaction.atomic():
            self._lock()
            if self.is_exhausted():
                return False
            now = timezone.now()
            Attempt.objects.filter(key=self.key, expires_at__lte=now).delete()
            Attempt.objects.create(key=self.key, expires_at=now + self.period)
        return True

    def consume_or_deny(self, code: str, message: str) -> None:
        """Count one use, or raise Denied with status 429. `message` may hold `%(limit)d`."""
        if not self.try_consume():
            raise Denied(code, message % {"limit": self.limit}, 429)

    def refund(self) -> None:
        """Take back the latest use, for a limit that counts only wrong guesses."""
        if self._is_disabled:
            return
        with transaction.atomic():
            self._lock()
            latest = Attempt.objects.filter(key=self.key).order_by("-expires_at")[:1]
            Attempt.objects.filter(pk__in=latest).delete()

    def _lock(self) -> None:
        """Lock the key until the transaction ends. SQLite's transaction already locks all."""
        if sql.is_postgres():
            sql.fetch_rows("SELECT pg_advisory_xact_lock(hashtextextended(%s, 0))", self.key)


def delete_expired_attempts() -> None:
    Attempt.objects.filter(expires_at__lte=timezone.now()).delete()


def get_client_address(request: HttpRequest) -> str:
    """Return the caller's IP address. An IPv6 caller controls a whole /64, so return that."""
    address = str(request.META.get("REMOTE_ADDR", ""))
    if ":" not in address:
        return address
    exact = IPv6Address(address)
    return str(exact.ipv4_mapped or IPv6Network((int(exact), 64), strict=False))


def throttle_new_account(request: HttpRequest) -> None:
    key, limit = f"accounts:{get_client_address(request)}", settings.TEAHOUSE_ACCOUNTS_PER_HOUR
    message = _("One address may make at most %(limit)d accounts an hour. Try again later.")
    Throttle(key, limit, timedelta(hours=1)).consume_or_deny("too_many_accounts", message)


@contextmanager
def throttle_password_guess(name: str) -> Iterator[None]:
    """Count a wrong password if the block raises. At the limit, raise ValidationError instead."""
    key = f"password:{_get_account_key(name)}"
    throttle = Throttle(key, settings.TEAHOUSE_WRONG_PASSWORDS, timedelta(minutes=5))
    # Count first and refund later, so that concurrent guesses cannot all pass the check.
    if not throttle.try_consume():
        raise ValidationError(_("Too many wrong passwords. Wait five minutes."))
    yield
    throttle.refund()


def _get_account_key(name: str) -> str:
    """Return the account's id, or a hash if no account has the name.

    The name itself will not do, as a logged-in browser can change it without the password.
    """
    if user := User.objects.named(name).first():
        return str(user.pk)
    return hashlib.sha256(make_name_key(name).encode()).hexdigest()[:32]
