"""Playing without registering."""

import secrets

from django.contrib import auth
from django.core.exceptions import ValidationError
from django.db import IntegrityError
from django.http import HttpRequest
from django.utils.translation import gettext as _

from accounts.access import visitor
from accounts.denial import Denied
from accounts.models import User
from accounts.names import LONGEST_NAME, tidy_name, validate_name
from accounts.throttle import count_new_account

_SUFFIX_DIGITS = (4, 4, 6, 8, 12)


def create_guest(request: HttpRequest, wanted: str = "") -> User:
    """A name that is taken, or no name, gets a number."""
    wanted = tidy_name(wanted)
    if wanted:
        try:
            validate_name(wanted)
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


def user_or_new_guest(request: HttpRequest) -> User:
    if user := visitor(request):
        return user
    guest = create_guest(request, request.POST.get("name", ""))
    auth.login(request, guest)
    return guest


def _numbered(name: str, digits: int) -> str:
    return f"{name[: LONGEST_NAME - digits]}{secrets.randbelow(10**digits):0{digits}}"
