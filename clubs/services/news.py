"""Notifications to a club's members."""

from collections.abc import Iterable
from datetime import timedelta

from django.conf import settings

from accounts.models import Notification, User
from accounts.notifications.services import send_notifications
from accounts.throttle import Throttle
from clubs.models import Club
from clubs.selectors import list_members


def get_key_prefix(club: Club) -> str:
    return f"club:{club.pk}:"


def tell_members(
    club: Club,
    subject: str,
    template: str,
    url: str,
    sender: User | None = None,
    only: Iterable[int] | None = None,
) -> None:
    """Tell the members but the sender, once for each `subject`. `only` narrows them down by id."""
    key = get_key_prefix(club) + subject
    if sender and (Notification.objects.filter(key=key).exists() or not _may_send(sender)):
        return
    members = list_members(club).exclude(user=sender)
    members = members if only is None else members.filter(user__in=only)
    send_notifications(
        Notification(
            user_id=user_id,
            sender=sender,
            kind=Notification.Kind.CLUB,
            key=key,
            template=template,
            values={"club": club.name},
            url=url,
        )
        for user_id in members.values_list("user", flat=True)
    )


def _may_send(sender: User) -> bool:
    limit = settings.TEAHOUSE_INVITATIONS_PER_HOUR
    throttle = Throttle(f"club news:{sender.pk}", limit, timedelta(hours=1))
    return not sender.is_muted and throttle.try_consume()
