"""Send notifications, and mark them read.

To send one is only to store it. Each worker finds new rows for its own sockets, so a notification
goes out when its transaction commits, and never if that rolls back.
"""

from collections.abc import Iterable
from datetime import timedelta

from django.conf import settings
from django.db.models import QuerySet
from django.utils import timezone

from accounts.models import Block, Notification

_BATCH_SIZE = 500


def send_notifications(notifications: Iterable[Notification]) -> None:
    """Store unsaved notifications. It skips a key that its user has had, and a blocked sender."""
    batch, now = _without_blocked_senders(list(notifications)), timezone.now()
    for notification in batch:
        notification.created_at = now
    Notification.objects.bulk_create(batch, _BATCH_SIZE, ignore_conflicts=True)


def expire_notifications(key: str) -> None:
    """Say that it is too late to act on these. They stay in their users' lists."""
    Notification.objects.filter(key=key).update(expires_at=timezone.now())


def mark_read(notifications: QuerySet[Notification]) -> None:
    # Most calls find nothing, and an update would wait for SQLite's one lock all the same.
    if (unread := notifications.filter(read=False)).exists():
        unread.update(read=True)


def delete_old_notifications() -> None:
    cutoff = timezone.now() - timedelta(days=settings.TEAHOUSE_NOTIFICATION_DAYS)
    Notification.objects.filter(created_at__lt=cutoff).delete()


def _without_blocked_senders(notifications: list[Notification]) -> list[Notification]:
    senders = {each.sender for each in notifications if each.sender}
    ids = [pk for sender in senders for pk in (sender.pk, sender.owner_id) if pk]
    blocks = set(Block.objects.filter(blocked__in=ids).values_list("blocker", "blocked"))

    def is_blocked(each: Notification) -> bool:
        accounts = (each.sender.pk, each.sender.owner_id) if each.sender else ()
        return any((each.user_id, account) in blocks for account in accounts)

    return [each for each in notifications if not is_blocked(each)]
