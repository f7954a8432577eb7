"""Playing without registering."""

import secrets
from datetime import timedelta

from django.contrib import auth
from django.core.exceptions import ValidationError
from django.db import IntegrityError
from django.http import HttpRequest
from django.utils.translation import gettext as _

from accounts.authentication import get_user_or_none, refuse_banned_browser
from accounts.exceptions import Denied
from accounts.models import SiteRules, User
from accounts.moderation.word_filter import validate_no_filtered_words
from accounts.names import LONGEST_NAME, tidy_name, validate_name
from accounts.privacy.erasure import erase_users
from accounts.site_time import site_date
from accounts.throttle import count_new_account

_SUFFIX_DIGITS = (4, 4, 6, 8, 12)
_MOST_EXPIRED_AT_ONCE = 500


def create_guest(request: HttpRequest, wanted: str = "") -> User:
    """A name that is taken, or no name, gets a number."""
    refuse_banned_browser(request)
    require_guests_allowed()
    wanted = tidy_name(wanted)
    if wanted:
        try:
            validate_name(wanted)
            validate_no_filtered_words(wanted)
        except ValidationError as error:
            raise Denied("bad_name", error.messages[0]) from None
    count_new_account(request)
    numbered = [_numbered(wanted or _("Guest"), digits) for digits in _SUFFIX_DIGITS]
    for name in filter(None, [wanted, *numbered]):
        try:
            return User.objects.create_user(name, is_guest=True)
        except IntegrityError:
            continue
    raise Denied("name_taken", _("That name is taken."), 409)


def get_user_or_create_guest(request: HttpRequest) -> User:
    if user := get_user_or_none(request):
        if user.is_guest:
            require_guests_allowed()
        return user
    guest = create_guest(request, request.POST.get("name", ""))
    auth.login(request, guest)
    return guest


def require_guests_allowed() -> None:
    if not SiteRules.current().guests_allowed:
        raise Denied("no_guests", _("Only registered players may play here. Please log in."), 403)


def expire_guests() -> None:
    """Free the names of guests who have not come for a long time."""
    long_ago = site_date() - timedelta(days=SiteRules.current().guest_days)
    gone = User.objects.filter(is_guest=True, is_deleted=False, last_seen_on__lt=long_ago)
    for guest in gone.values_list("pk", flat=True)[:_MOST_EXPIRED_AT_ONCE]:
        erase_users(gone.filter(pk=guest))


def _numbered(name: str, digits: int) -> str:
    return f"{name[: LONGEST_NAME - digits]}{secrets.randbelow(10**digits):0{digits}}"
