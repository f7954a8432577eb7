"""Limits of rate, counted in the database so that every worker shares them."""

import hashlib
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta
from ipaddress import IPv6Address, IPv6Network

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import connection, transaction
from django.http import HttpRequest
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.exceptions import Denied
from accounts.models import Attempt, User
from accounts.names import name_key


@dataclass(frozen=True, slots=True)
class Throttle:
    key: str
    most: int
    period: timedelta

    def is_exhausted(self) -> bool:
        if self._is_lifted:
            return False
        recent = Attempt.objects.filter(key=self.key, expires_at__gt=timezone.now())
        return recent.count() >= self.most

    @property
    def _is_lifted(self) -> bool:
        return self.most >= sys.maxsize

    def try_consume(self) -> bool:
        """Count one use if the limit allows it, in one atomic step. Return whether it did."""
        if self._is_lifted:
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

    def refund(self) -> None:
        """Take back the latest use, for a limit that counts only wrong guesses."""
        if self._is_lifted:
            return
        with transaction.atomic():
            self._lock()
            latest = Attempt.objects.filter(key=self.key).order_by("-expires_at")[:1]
            Attempt.objects.filter(pk__in=latest).delete()

    def _lock(self) -> None:
        """Hold the key until the transaction ends. On SQLite that holds the whole database."""
        if connection.vendor == "postgresql":
            with connection.cursor() as cursor:
                cursor.execute("SELECT pg_advisory_xact_lock(hashtextextended(%s, 0))", [self.key])


def delete_expired_attempts() -> None:
    Attempt.objects.filter(expires_at__lte=timezone.now()).delete()


def get_client_address(request: HttpRequest) -> str:
    """An IPv6 visitor has a whole /64 to choose from, so that counts as one address."""
    caller = str(request.META.get("REMOTE_ADDR", ""))
    if ":" not in caller:
        return caller
    exact = IPv6Address(caller)
    return str(exact.ipv4_mapped or IPv6Network((int(exact), 64), strict=False))


def count_new_account(request: HttpRequest) -> None:
    most = settings.TEAHOUSE_ACCOUNTS_PER_HOUR
    throttle = Throttle(f"accounts:{get_client_address(request)}", most, timedelta(hours=1))
    if not throttle.try_consume():
        message = _("One address may make at most %(limit)d accounts an hour. Try again later.")
        raise Denied("too_many_accounts", message % {"limit": most}, 429)


_PERIOD = timedelta(minutes=5)


@contextmanager
def counting_guess(name: str) -> Iterator[None]:
    """Count a wrong password if the block raises. Raises ValidationError at the limit."""
    key = f"password:{_account_key(name)}"
    throttle = Throttle(key, settings.TEAHOUSE_WRONG_PASSWORDS, _PERIOD)
    # Counted beforehand, so that guesses made together cannot all pass the check.
    if not throttle.try_consume():
        raise ValidationError(_("Too many wrong passwords. Wait five minutes."))
    yield
    throttle.refund()


def _account_key(name: str) -> str:
    """Prefer the account's id, as a browser left open can change the name without a password."""
    if user := User.objects.named(name).first():
        return str(user.pk)
    return hashlib.sha256(name_key(name).encode()).hexdigest()[:32]
