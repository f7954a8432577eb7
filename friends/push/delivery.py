"""Send new notifications to their users' push services.

Each is tried once, by the worker that claims it. One that fails still waits in the user's list.
"""

import asyncio
import logging
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from datetime import timedelta
from functools import partial

import msgspec
import requests
from django.db import transaction
from django.db.models import Exists, OuterRef
from django.utils import timezone, translation

from accounts.branding import get_branding
from accounts.models import Notification
from friends.models import PushKeys, PushSubscription
from friends.push.subscriptions import encrypt, get_keys, is_known_service
from game import services

logger = logging.getLogger(__name__)

MAX_AGE = timedelta(minutes=5)
"""A notification that no worker has pushed by then is not pushed."""
DEFAULT_TTL = timedelta(days=1)
BATCH_SIZE = 100
THREADS = 8
TIMEOUT = 5
GONE_STATUSES = (404, 410)


@dataclass(frozen=True, slots=True)
class Push:
    subscription: PushSubscription
    payload: bytes
    ttl: int
    """For how many seconds the service keeps it for a device that is off."""


class PushSender:
    def __init__(self) -> None:
        # Its own threads, as a slow push service must delay no query.
        self._threads = ThreadPoolExecutor(THREADS, "push")
        self._keys: PushKeys | None = None

    async def send_new(self) -> None:
        keys = self._keys = self._keys or await services.run_query(get_keys)
        run = partial(asyncio.get_running_loop().run_in_executor, self._threads)
        while pushes := await services.run_query(claim_pushes):
            alive = await asyncio.gather(*(run(post_push, push, keys) for push in pushes))
            if gone := [p.subscription.pk for p, ok in zip(pushes, alive, strict=True) if not ok]:
                await services.run_query(PushSubscription.objects.filter(pk__in=gone).delete)


def claim_pushes() -> list[Push]:
    """Mark a batch of new notifications as pushed, and return what to send for them."""
    is_subscribed = Exists(PushSubscription.objects.filter(user=OuterRef("user")))
    new = Notification.objects.filter(
        is_subscribed, created_at__gte=timezone.now() - MAX_AGE, pushed=False, read=False
    )
    if not (found := list(new.select_related("user", "sender")[:BATCH_SIZE])):
        return []
    with transaction.atomic():
        unclaimed = Notification.objects.filter(pushed=False)
        found.sort(key=lambda each: each.pk)  # The order of locks.
        claimed = [each for each in found if unclaimed.filter(pk=each.pk).update(pushed=True)]
    return [
        _build_push(each, subscription)
        for each in claimed
        if each.user.is_active and not each.is_expired
        for subscription in each.user.push_subscriptions.all()
    ]


def post_push(push: Push, keys: PushKeys) -> bool:
    """Send one message. Return False if its subscription has expired, or may not be used."""
    subscription = push.subscription
    # Checked again, as the host may have changed the list, or restored another site's backup.
    if not is_known_service(subscription.endpoint):
        return False
    message = encrypt(subscription, push.payload, keys, push.ttl)
    headers = {**message.headers, "urgency": "high"}
    try:
        with requests.post(
            subscription.endpoint,
            message.encrypted,
            headers=headers,
            timeout=TIMEOUT,
            allow_redirects=False,
            stream=True,
        ) as response:
            status = response.status_code
    except requests.RequestException as error:
        logger.warning("%s cannot be reached: %s", subscription.service, type(error).__name__)
        return True
    if status >= 300 and status not in GONE_STATUSES:
        logger.warning("%s refused a push with status %d", subscription.service, status)
    return status not in GONE_STATUSES


def _build_push(notification: Notification, subscription: PushSubscription) -> Push:
    branding, now = get_branding(), timezone.now()
    with translation.override(notification.user.language or subscription.language):
        payload = {
            "title": branding.name,
            "icon": branding.icon_url,
            "kind": notification.kind,
            "message": notification.message,
            "url": notification.url,
            "tag": notification.key,
        }
    ttl = notification.expires_at - now if notification.expires_at else DEFAULT_TTL
    return Push(subscription, msgspec.json.encode(payload), max(0, int(ttl.total_seconds())))
