"""Read notifications, and describe them for the API and the sockets."""

from collections.abc import Iterable
from typing import TypedDict

from django.db.models import Count, QuerySet

from accounts.models import Notification


class NotificationData(TypedDict):
    id: int
    kind: str
    message: str
    url: str
    read: bool
    action: str
    sender: str | None
    expired: bool
    time: str


def get_notifications(user_id: int) -> QuerySet[Notification]:
    """Return the user's notifications, newest first."""
    return _get_visible().filter(user=user_id).select_related("sender").order_by("-pk")


def count_unread(user_ids: Iterable[int]) -> dict[int, int]:
    """Return how many unread notifications each user has. Those who have none are left out."""
    unread = _get_visible().filter(user__in=list(user_ids), read=False)
    return dict(unread.values_list("user").annotate(Count("pk")))


def serialize_notification(notification: Notification) -> NotificationData:
    return NotificationData(
        id=notification.pk,
        kind=notification.kind,
        message=notification.message,
        url=notification.url,
        read=notification.read,
        action=notification.action,
        sender=notification.sender.username if notification.sender else None,
        expired=notification.is_expired,
        time=notification.created_at.isoformat(),
    )


def _get_visible() -> QuerySet[Notification]:
    """Return all but those from a banned player."""
    return Notification.objects.exclude(sender__is_active=False)
