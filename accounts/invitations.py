"""Decide who may become a new user: the site's invitation code, and the limit for one address."""

from datetime import timedelta

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils.crypto import constant_time_compare, salted_hmac
from django.utils.translation import gettext as _

from accounts.exceptions import Denied
from accounts.models import SiteProfile, User
from accounts.names import make_name_key
from accounts.throttle import Throttle, get_client_address, throttle_new_account

MIN_CODE_LENGTH = 4
_COOKIE_NAME = "invitation"


class InvitationRequired(Exception):
    """The caller has not given the invitation code.

    It is no `Denied`, which views would show as an error: middleware asks for the code instead.
    """


def admit_account(request: HttpRequest, user: User | None = None) -> None:
    """Let the request create a user, or raise InvitationRequired or Denied.

    Every view that creates a guest or a member calls this first. A `user` who is already stored is
    a guest who registers, and needs no code.
    """
    if user is None or user.pk is None:
        require_invitation(request)
    throttle_new_account(request)


def require_invitation(request: HttpRequest) -> None:
    if not is_invited(request):
        raise InvitationRequired


def is_invited(request: HttpRequest) -> bool:
    """Tell whether the caller has given the present code, or the site has none."""
    code = get_invitation_code()
    return not code or constant_time_compare(request.COOKIES.get(_COOKIE_NAME, ""), _digest(code))


def accept_invitation_code(request: HttpRequest, typed: str) -> None:
    """Count the caller as invited for the rest of this request, or raise Denied."""
    if not (code := get_invitation_code()):
        return
    key, limit = f"invitations:{get_client_address(request)}", settings.TEAHOUSE_WRONG_INVITATIONS
    throttle = Throttle(key, limit, timedelta(minutes=10))
    # Count first and refund later, so that concurrent guesses cannot all pass the check.
    message = _("At most %(limit)d wrong codes may be tried in ten minutes. Try again later.")
    throttle.consume_or_deny("too_many_invitation_codes", message)
    if not constant_time_compare(_digest(typed), _digest(code)):
        message = _("That is not the invitation code. Check it with the person who invited you.")
        raise Denied("bad_invitation_code", message, 403)
    throttle.refund()
    request.COOKIES[_COOKIE_NAME] = _digest(code)


def remember_invitation(request: HttpRequest, response: HttpResponse) -> None:
    """Keep an accepted code's digest in the browser. Unlike the session, it outlasts a logout."""
    if (digest := request.COOKIES.get(_COOKIE_NAME, "")).isalnum():
        response.set_cookie(
            _COOKIE_NAME,
            digest,
            settings.SESSION_COOKIE_AGE,
            secure=settings.SESSION_COOKIE_SECURE,
            httponly=True,
            samesite="Lax",
        )


def get_invitation_code() -> str:
    return SiteProfile.objects.values_list("invitation_code", flat=True).first() or ""


def normalize_code(code: str) -> str:
    """Return the form in which codes are compared: letters and digits, in one case and width."""
    return "".join(filter(str.isalnum, make_name_key(code)))


def _digest(code: str) -> str:
    return salted_hmac(_COOKIE_NAME, normalize_code(code), algorithm="sha256").hexdigest()
