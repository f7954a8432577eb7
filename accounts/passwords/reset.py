"""Create and mail the one-time links that reset a forgotten password."""

import hashlib
from datetime import timedelta

from django.conf import settings
from django.contrib.auth.tokens import PasswordResetTokenGenerator
from django.http import HttpRequest
from django.urls import reverse
from django.utils.http import urlsafe_base64_encode
from django.utils.translation import gettext as _

from accounts.branding import get_branding
from accounts.exceptions import Denied
from accounts.login.email_confirmation import find_users_by_confirmed_email
from accounts.login.mail import build_site_url, send_in_background
from accounts.models import User
from accounts.throttle import Throttle, get_client_address

_MAX_LINKS = 20


class ResetTokenGenerator(PasswordResetTokenGenerator):
    # Not Django's salt: links signed with that may have gone to an unconfirmed address.
    # It only looks like a module path. Changing it voids every link that is still unused.
    key_salt = "accounts.resetting"


def can_reset_password(user: User) -> bool:
    return user.is_active and not (user.is_guest or user.is_bot_account)


def create_reset_link(request: HttpRequest, user: User) -> str:
    """Return a link for an admin to pass on. Raise Denied for a guest, bot or banned player."""
    if not can_reset_password(user):
        raise Denied("no_reset", _("Guests and banned players cannot set a new password."))
    return request.build_absolute_uri(_build_reset_url(user))


def send_reset_links(request: HttpRequest, email: str) -> None:
    """Mail one link for each member who has confirmed the address. Raise Denied at a rate limit.

    The result is the same whether or not anyone has the address.
    """
    mailbox = hashlib.sha256(email.casefold().encode()).hexdigest()
    message = _("At most %(limit)d links an hour can be asked for. Try again later.")
    for key, limit in [
        (f"resets:{get_client_address(request)}", settings.TEAHOUSE_RESETS_PER_HOUR),
        (f"mails:{mailbox}", settings.TEAHOUSE_MAILS_PER_HOUR),
    ]:
        Throttle(key, limit, timedelta(hours=1)).consume_or_deny("too_many_resets", message)
    members = list(filter(can_reset_password, find_users_by_confirmed_email(email)))
    if not members:
        return
    paragraphs = [
        _("To set a new password, open the link under your name. It works once, within a day."),
        *(f"{user.username}\n{_build_reset_url(user)}" for user in members[:_MAX_LINKS]),
        _("If you did not ask for this, do nothing: your password stays as it is."),
    ]
    subject = _("A new password for %(site)s") % {"site": get_branding().name}
    send_in_background(email.lower(), subject, paragraphs)


def _build_reset_url(user: User) -> str:
    # The token signs the password's hash, so the link stops working once it has been used.
    uid = urlsafe_base64_encode(str(user.pk).encode())
    token = ResetTokenGenerator().make_token(user)
    return build_site_url(reverse("new_password", args=[uid, token]))
