"""What a banned player is told, and which browser is theirs."""

from django.contrib.auth import SESSION_KEY
from django.http import HttpRequest
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.exceptions import Denied
from accounts.models import User

_REFUSED_LOGIN_KEY = "banned_user"


def explain(user: User) -> str:
    """Say that the user is banned, until when, and why. A bot may share its owner's ban."""
    if user.banned_with_owner and user.owner:
        user = user.owner
    if user.banned_until:
        # The zone is named, as a program or a socket may have no zone of its own.
        end = f"{timezone.localtime(user.banned_until):%Y-%m-%d %H:%M (UTC%z)}"
        ban = _("This account is banned until %(time)s.") % {"time": end}
    else:
        ban = _("This account is banned until an admin lifts the ban.")
    if not user.ban_reason:
        return ban
    return _("%(ban)s Reason: %(reason)s") % {"ban": ban, "reason": user.ban_reason}


def denial(user: User) -> Denied:
    return Denied("banned", explain(user), 403)


def note_refused_login(request: HttpRequest, user: User) -> None:
    """Remember that this browser is the banned user's, without logging it in."""
    if SESSION_KEY not in request.session:
        request.session[_REFUSED_LOGIN_KEY] = user.pk


def banned_in_session(request: HttpRequest) -> User | None:
    """Return the banned user whose session this is. Django takes them for an anonymous one."""
    key = request.session.get(SESSION_KEY) or request.session.get(_REFUSED_LOGIN_KEY)
    return User.objects.filter(pk=key, is_active=False, is_deleted=False).first() if key else None
