"""Send new notifications to a worker's sockets.

The worker asks the database four times a second, in one query however many sockets it has. So a
notification needs no Redis, and cannot be lost on its way from one worker to another.
"""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import partial
from typing import Literal, TypedDict

from django.db.models import Q
from django.utils import timezone, translation

from accounts.models import Notification
from accounts.notifications.selectors import (
    NotificationData,
    count_unread,
    get_notifications,
    serialize_notification,
)
from game import services
from game.sockets.base_consumer import BaseConsumer
from game.sockets.frames import encode
from game.sockets.worker import per_worker

POLL_SECONDS = 0.25
POLL_OVERLAP = timedelta(seconds=10)
"""A row is stamped before it is committed, and machines' clocks differ a little."""
FRESH_FOR = timedelta(minutes=1)
"""For this long, a page that opens is still sent a notification that has no end of its own."""
MAX_MISSED = 5


class NotificationFrame(NotificationData):
    type: Literal["notification"]


class UnreadFrame(TypedDict):
    type: Literal["unread"]
    count: int


@dataclass(slots=True)
class _Subscription:
    since: datetime | None
    """A client that wants only new notifications gets none from before this."""
    handled: set[int] = field(default_factory=set)


class NotificationFeed:
    def __init__(self) -> None:
        self._by_user: defaultdict[int, dict[BaseConsumer, _Subscription]] = defaultdict(dict)
        self._polled_at = timezone.now()
        services.repeat_in_background(self._poll, POLL_SECONDS)

    def subscribe(self, user_id: int, socket: BaseConsumer, since: datetime) -> None:
        """Send the socket each notification that is made from that moment on."""
        self._by_user[user_id][socket] = _Subscription(since)

    async def subscribe_page(self, user_id: int, socket: BaseConsumer) -> None:
        """Also send what the user may have missed between two pages, and their unread count."""
        missed, count = await services.run_query(partial(_read_missed, user_id))
        self._by_user[user_id][socket] = subscription = _Subscription(since=None)
        _send(socket, subscription, missed, count)

    def unsubscribe(self, user_id: int, socket: BaseConsumer) -> None:
        self._by_user[user_id].pop(socket, None)
        if not self._by_user[user_id]:
            del self._by_user[user_id]

    async def _poll(self) -> None:
        started_at = timezone.now()
        if self._by_user:
            recent = await services.run_query(partial(_list_since, self._polled_at - POLL_OVERLAP))
            if new := {pk for pk, user_id in recent if self._is_awaited(pk, user_id)}:
                await self._deliver(new)
        self._polled_at = started_at

    def _is_awaited(self, pk: int, user_id: int) -> bool:
        return any(pk not in each.handled for each in self._by_user.get(user_id, {}).values())

    async def _deliver(self, ids: set[int]) -> None:
        by_user, counts = await services.run_query(partial(_read_with_counts, ids))
        for user_id, notifications in by_user.items():
            for socket, subscription in self._by_user.get(user_id, {}).items():
                _send(socket, subscription, notifications, counts.get(user_id, 0))


get_feed = per_worker(NotificationFeed)


def _send(
    socket: BaseConsumer, subscription: _Subscription, notifications: list[Notification], count: int
) -> None:
    since = subscription.since
    with translation.override(socket.language):
        for each in notifications:
            is_wanted = each.created_at >= since if since else not (each.read or each.is_expired)
            if is_wanted and each.pk not in subscription.handled:
                frame = NotificationFrame(type="notification", **serialize_notification(each))
                socket.send_soon(encode(frame))
            subscription.handled.add(each.pk)
    if since is None:
        socket.send_soon(encode(UnreadFrame(type="unread", count=count)))


def _list_since(moment: datetime) -> list[tuple[int, int]]:
    return list(Notification.objects.filter(created_at__gte=moment).values_list("pk", "user"))


def _read_with_counts(ids: set[int]) -> tuple[dict[int, list[Notification]], dict[int, int]]:
    """Return these notifications by user, and how many unread ones each of the users has."""
    by_user = defaultdict(list)
    for each in Notification.objects.filter(pk__in=ids).select_related("sender").order_by("pk"):
        by_user[each.user_id].append(each)
    return by_user, count_unread(by_user)


def _read_missed(user_id: int) -> tuple[list[Notification], int]:
    """Return the unread notifications that still call for action, and the count of all unread."""
    if not (count := count_unread([user_id]).get(user_id, 0)):
        return [], 0
    now = timezone.now()
    is_current = Q(expires_at__gt=now) | Q(expires_at=None, created_at__gt=now - FRESH_FOR)
    return list(get_notifications(user_id).filter(is_current, read=False)[:MAX_MISSED])[::-1], count
