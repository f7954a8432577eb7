"""Ban users and lift bans, and tell a banned user why."""

from datetime import datetime

from django.contrib.auth import SESSION_KEY
from django.db import transaction
from django.db.models import Q, QuerySet
from django.http import HttpRequest
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.exceptions import Denied
from accounts.models import User
from accounts.models.users import update_and_recheck_sockets
from accounts.ranking import standings

_BANNED_USER_SESSION_KEY = "banned_user"


def describe_ban(user: User) -> str:
    """Return the text that says until when and why. A bot may share its owner's ban."""
    if user.banned_with_owner and user.owner:
        user = user.owner
    if user.banned_until:
        # Name the time zone, as an API client or a socket has none of its own.
        end = f"{timezone.localtime(user.banned_until):%Y-%m-%d %H:%M (UTC%z)}"
        ban = _("This account is banned until %(time)s.") % {"time": end}
    else:
        ban = _("This account is banned until an admin lifts the ban.")
    if not user.ban_reason:
        return ban
    return _("%(ban)s Reason: %(reason)s") % {"ban": ban, "reason": user.ban_reason}


def build_ban_error(user: User) -> Denied:
    return Denied("banned", describe_ban(user), 403)


def remember_banned_login(request: HttpRequest, user: User) -> None:
    """Mark the session as the banned user's, without logging it in."""
    if SESSION_KEY not in request.session:
        request.session[_BANNED_USER_SESSION_KEY] = user.pk


def get_banned_session_user(request: HttpRequest) -> User | None:
    """Return the banned user whose session this is, whom Django treats as anonymous."""
    key = request.session.get(SESSION_KEY) or request.session.get(_BANNED_USER_SESSION_KEY)
    return User.objects.filter(pk=key, is_active=False, is_deleted=False).first() if key else None


@transaction.atomic
def set_banned(
    users: QuerySet[User], banned: bool, reason: str = "", until: datetime | None = None
) -> None:
    """Ban the users, or lift their bans.

    Bots are banned and unbanned with their owner, unless they have a ban of their own.
    """
    standings.lock_leaderboards()
    existing = User.objects.filter(is_deleted=False)
    chosen = existing.filter(pk__in=list(users.values_list("pk", flat=True)))
    _set_active(chosen.filter(owner=None), not banned)
    if banned:
        _set_active(existing.filter(owner__in=chosen, is_active=True), False, with_owner=True)
        _set_active(chosen.exclude(owner=None), False)
        chosen.update(ban_reason=reason, banned_until=until)
    else:
        unbanned = existing.filter(Q(pk__in=chosen) | Q(owner__in=chosen, banned_with_owner=True))
        _set_active(unbanned.filter(owner__is_active=False), False, with_owner=True)
        _set_active(unbanned.filter(owner__is_active=True), True)
        chosen.update(ban_reason="", banned_until=None)


def lift_expired_bans() -> None:
    ended = User.objects.filter(banned_until__lte=timezone.now(), is_deleted=False)
    if ended.exists():
        set_banned(ended, False)


def _set_active(users: QuerySet[User], active: bool, with_owner: bool = False) -> None:
    if ids := list(users.values_list("pk", flat=True)):
        standings.set_listed(ids, active)
        users = User.objects.filter(pk__in=ids)
        update_and_recheck_sockets(users, is_active=active, banned_with_owner=with_owner)
