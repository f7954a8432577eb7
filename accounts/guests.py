"""Create and expire guests, who play without registering."""

import secrets
from contextlib import suppress
from datetime import timedelta

from django.contrib import auth
from django.core.exceptions import ValidationError
from django.db import IntegrityError
from django.db.models import Exists
from django.http import HttpRequest
from django.utils.translation import gettext as _

from accounts.authentication import get_user_or_none, reject_banned_session
from accounts.exceptions import Denied
from accounts.invitations import admit_account
from accounts.models import SiteRules, User
from accounts.moderation.word_filter import clean_player_name
from accounts.names import MAX_NAME_LENGTH, normalize_name
from accounts.privacy.erasure import erase_users
from accounts.site_time import site_date

_SUFFIX_DIGITS = (4, 4, 6, 8, 12)
_EXPIRY_BATCH_SIZE = 500

_reasons_to_keep: list[Exists] = []


def create_guest(request: HttpRequest, name: str = "", *, exact: bool = False) -> User:
    """Create a guest, or raise Denied.

    A missing name gets a random number. So does a taken one, unless `exact`, which refuses it.
    """
    reject_banned_session(request)
    require_guests_allowed()
    try:
        name = clean_player_name(name) if normalize_name(name) else ""
    except ValidationError as error:
        raise Denied("bad_name", error.messages[0]) from None
    admit_account(request)
    numbered = [_add_random_digits(name or _("Guest"), digits) for digits in _SUFFIX_DIGITS]
    for candidate in [name] if name and exact else filter(None, [name, *numbered]):
        with suppress(IntegrityError):
            return User.objects.create_user(candidate, is_guest=True)
    raise Denied("name_taken", _("That name is taken."), 409)


def get_user_or_create_guest(request: HttpRequest) -> User:
    if user := get_user_or_none(request):
        if user.is_guest:
            require_guests_allowed()
        return user
    guest = create_guest(request, request.POST.get("name", ""), exact=True)
    auth.login(request, guest)
    return guest


def require_guests_allowed() -> None:
    if not SiteRules.current().guests_allowed:
        raise Denied("no_guests", _("Only registered players may play here. Please log in."), 403)


def keep_guests(condition: Exists) -> None:
    """Never expire the guests who meet this condition. An app calls this in its `ready`."""
    _reasons_to_keep.append(condition)


def expire_guests() -> None:
    """Delete a batch of the guests who have been away too long, which frees their names."""
    cutoff = site_date() - timedelta(days=SiteRules.current().guest_days)
    expired = User.objects.filter(is_guest=True, is_deleted=False, last_seen_on__lt=cutoff)
    expired = expired.filter(*(~reason for reason in _reasons_to_keep))
    for guest in expired.values_list("pk", flat=True)[:_EXPIRY_BATCH_SIZE]:
        erase_users(expired.filter(pk=guest))


def _add_random_digits(name: str, digits: int) -> str:
    return f"{name[: MAX_NAME_LENGTH - digits]}{secrets.randbelow(10**digits):0{digits}}"
