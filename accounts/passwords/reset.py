"""A forgotten password: the link that sets a new one, and the mail that carries it."""

import hashlib
from datetime import timedelta

from django.conf import settings
from django.contrib.auth.tokens import PasswordResetTokenGenerator
from django.http import HttpRequest
from django.urls import reverse
from django.utils.http import urlsafe_base64_encode
from django.utils.translation import gettext as _

from accounts.exceptions import Denied
from accounts.login.email_confirmation import members_who_confirmed
from accounts.login.mail import send_in_background, site_link
from accounts.models import User
from accounts.throttle import Throttle, get_client_address

_MOST_ACCOUNTS_A_MAIL = 20


class LinkTokens(PasswordResetTokenGenerator):
    # Links with Django's own salt may have been mailed to an address that nobody confirmed.
    key_salt = "accounts.resetting"


def can_reset(user: User) -> bool:
    return user.is_active and not (user.is_guest or user.is_program)


def one_time_link(request: HttpRequest, user: User) -> str:
    """For an admin to pass on. Raises Denied for a guest, a bot or a banned player."""
    if not can_reset(user):
        raise Denied("no_reset", _("Guests and banned players cannot set a new password."))
    return request.build_absolute_uri(site_link(_path(user)))


def mail_links(request: HttpRequest, email: str) -> None:
    """Mail links to an address that members have confirmed. Raises Denied at a limit.

    The caller cannot tell whether anyone has the address.
    """
    _count_request(request, email)
    members = list(filter(can_reset, members_who_confirmed(email)))[:_MOST_ACCOUNTS_A_MAIL]
    if not members:
        return
    paragraphs = [
        _("To set a new password, open the link under your name. It works once, within a day."),
        *(f"{user.username}\n{site_link(_path(user))}" for user in members),
        _("If you did not ask for this, do nothing: your password stays as it is."),
    ]
    send_in_background(email.lower(), _("A new password for Teahouse"), paragraphs)


def _count_request(request: HttpRequest, email: str) -> None:
    mailbox = hashlib.sha256(email.casefold().encode()).hexdigest()
    hour = timedelta(hours=1)
    throttles = [
        Throttle(f"resets:{get_client_address(request)}", settings.TEAHOUSE_RESETS_PER_HOUR, hour),
        Throttle(f"mails:{mailbox}", settings.TEAHOUSE_MAILS_PER_HOUR, hour),
    ]
    for throttle in throttles:
        if not throttle.try_consume():
            message = _("At most %(limit)d links an hour can be asked for. Try again later.")
            raise Denied("too_many_resets", message % {"limit": throttle.most}, 429)


def _path(user: User) -> str:
    """The token signs the password's hash, so the link dies as soon as it is used."""
    who = urlsafe_base64_encode(str(user.pk).encode())
    token = LinkTokens().make_token(user)
    return reverse("new_password", args=[who, token])
