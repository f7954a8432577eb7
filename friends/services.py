"""Make and end friendships. Whatever is refused raises `Denied`."""

from collections.abc import Collection
from typing import Any

from django.conf import settings
from django.db import transaction
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from accounts import sql
from accounts.exceptions import Denied
from accounts.models import Notification, User
from accounts.notifications.services import send_notifications
from friends.guards import require_can_contact
from friends.models import Friendship, Presence, PushSubscription
from friends.selectors import Relation, get_incoming

FRIENDS_URL = "/friends/"

_Kind = Notification.Kind
_TEMPLATES = {
    _Kind.FRIEND_REQUEST: gettext_noop("%(name)s would like to be your friend."),
    _Kind.FRIEND: gettext_noop("%(name)s is now your friend."),
}


@transaction.atomic
def add_friend(user: User, other: User) -> Relation:
    """Ask the other to be a friend, or accept if they have asked. Asking again changes nothing."""
    # So that two who ask at once become friends, and one who is being deleted gains no row.
    if not all(each.is_active for each in sql.lock_objects(User, {user.pk, other.pk})):
        raise Denied("no_such_player", _("No player has that name."), 404)
    if own := user.friendships.filter(friend=other).first():
        return "friend" if own.accepted_at else "outgoing"
    if user.friendships.count() >= (limit := settings.TEAHOUSE_FRIENDS_PER_USER):
        message = _("You may have at most %(limit)d friends, counting those you have asked.")
        raise Denied("too_many_friends", message % {"limit": limit}, 429)
    if get_incoming(user).filter(pk=other.pk).exists():
        _accept(user, other)
        return "friend"
    require_can_contact(user, other)
    user.friendships.create(friend=other)
    _notify(other, _Kind.FRIEND_REQUEST, user, FRIENDS_URL)
    return "outgoing"


@transaction.atomic
def remove_friend(user: User, other: User) -> None:
    """Decline a request, withdraw one, or end a friendship. The other is not told."""
    sql.lock_rows(User, {user.pk, other.pk}, "id")
    Friendship.objects.filter(Q(user=user, friend=other) | Q(user=other, friend=user)).delete()
    between = Q(user=user, sender=other) | Q(user=other, sender=user)
    Notification.objects.filter(between, kind__in=_TEMPLATES).delete()


def apply_block(blocker: User, other: User, is_blocked: bool, **_signal: Any) -> None:
    """End the friendship with a blocked player and their bots. Receives `block_changed`.

    A request of theirs stays, unseen, so that they cannot tell. It goes when the block does.
    """
    for each in (other, *other.bots.all()):
        if not is_blocked or blocker.friendships.filter(friend=each).exists():
            remove_friend(blocker, each)


def erase_friends_data(users: Collection[User], **_signal: Any) -> None:
    """Delete what this app stores about the users. Receives `users_erased`."""
    Friendship.objects.filter(Q(user__in=users) | Q(friend__in=users)).delete()
    for model in (Presence, PushSubscription):
        model.objects.filter(user__in=users).delete()


def _accept(user: User, other: User) -> None:
    now = timezone.now()
    user.friendships.create(friend=other, accepted_at=now)
    other.friendships.filter(friend=user).update(accepted_at=now)
    request = user.notifications.filter(kind=_Kind.FRIEND_REQUEST, sender=other)
    request.update(read=True, expires_at=now)
    _notify(other, _Kind.FRIEND, user, user.get_absolute_url())


def _notify(user: User, kind: Notification.Kind, sender: User, url: str) -> None:
    key, template = f"{kind}:{sender.pk}", _TEMPLATES[kind]
    send_notifications(
        [Notification(user=user, sender=sender, kind=kind, key=key, template=template, url=url)]
    )
