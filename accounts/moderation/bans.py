from datetime import datetime

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from accounts.authentication import update_and_recheck_sockets
from accounts.models import User
from accounts.ranking import standings


def _set_active(users: QuerySet[User], active: bool, with_owner: bool = False) -> None:
    if ids := list(users.values_list("pk", flat=True)):
        standings.set_listed(ids, active)
        update_and_recheck_sockets(
            User.objects.filter(pk__in=ids), is_active=active, banned_with_owner=with_owner
        )


@transaction.atomic
def set_banned(
    users: QuerySet[User], banned: bool, reason: str = "", until: datetime | None = None
) -> int:
    """Ban the users, or lift their bans. They are shown the reason and the end.

    Bots go and come back with their owner, unless they are banned in their own right.
    """
    standings.lock_leaderboards()
    present = User.objects.filter(is_deleted=False)
    chosen = present.filter(pk__in=list(users.values_list("pk", flat=True)))
    _set_active(chosen.filter(owner=None), not banned)
    if banned:
        _set_active(present.filter(owner__in=chosen, is_active=True), False, with_owner=True)
        _set_active(chosen.exclude(owner=None), False)
        return chosen.update(ban_reason=reason, banned_until=until)
    freed = present.filter(Q(pk__in=chosen) | Q(owner__in=chosen, banned_with_owner=True))
    _set_active(freed.filter(owner__is_active=False), False, with_owner=True)
    _set_active(freed.filter(owner__is_active=True), True)
    return chosen.update(ban_reason="", banned_until=None)


def lift_expired_bans() -> None:
    ended = User.objects.filter(banned_until__lte=timezone.now(), is_deleted=False)
    if ended.exists():
        set_banned(ended, False)
