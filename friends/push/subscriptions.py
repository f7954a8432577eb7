"""The site's keys, and the browsers that have asked for Web Push."""

import re
from email.utils import parseaddr
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.db import transaction
from django.db.models import Q
from django.http import HttpRequest
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from accounts.exceptions import Denied
from accounts.models import User
from friends.models import PushKeys, PushSubscription

SESSION_KEY = "push_endpoint"
"""Where a browser's session notes its subscription, which ends when it logs out."""


def get_keys() -> PushKeys:
    """Return the site's keys, making them if it has none."""
    if keys := PushKeys.objects.first():
        return keys
    from webpush.vapid import VAPID  # Late, as it loads pydantic, which only HTTPS sites need.

    private, public, server_key = VAPID.generate_keys()
    values = {"private_pem": private.decode(), "public_pem": public.decode()}
    return PushKeys.objects.get_or_create(
        pk=1, defaults={**values, "application_server_key": server_key}
    )[0]


def is_known_service(endpoint: str) -> bool:
    """Tell whether the address is that of a push service which the host's settings name."""
    origins = (re.escape(origin) for origin in settings.TEAHOUSE_PUSH_SERVICES)
    pattern = "|".join(origins).replace(r"\*", "[a-z0-9-]+")
    return bool(pattern and re.fullmatch(f"(?:{pattern})/[!-~]*", endpoint))


def encrypt(subscription: PushSubscription, payload: bytes, keys: PushKeys, ttl: int) -> Any:
    """Return the library's message, which has `encrypted` and `headers`. Raises ValueError."""
    import webpush

    address = {
        "endpoint": subscription.endpoint,
        "keys": {"p256dh": subscription.p256dh, "auth": subscription.auth},
    }
    pem = keys.private_pem.encode(), keys.public_pem.encode()
    sender = webpush.WebPush(*pem, subscriber=_get_contact_address(), ttl=ttl)
    return sender.get(payload, webpush.WebPushSubscription.model_validate(address))


def subscribe(user: User, endpoint: str, p256dh: str, auth: str) -> None:
    """Store a browser's subscription, or raise Denied. Past the limit, the oldest one goes."""
    if not settings.TEAHOUSE_HTTPS:
        raise Denied("no_push", _("Push needs HTTPS, which this site does not have."), 409)
    if not is_known_service(endpoint):
        raise Denied("bad_push_service", _("This browser's push service is not a known one."))
    try:
        encrypt(PushSubscription(endpoint=endpoint, p256dh=p256dh, auth=auth), b"", get_keys(), 0)
    except ValueError:
        raise Denied("bad_push_keys", _("The subscription's keys are not valid.")) from None
    values = {"user": user, "p256dh": p256dh, "auth": auth, "language": get_language()}
    with transaction.atomic():
        PushSubscription.objects.update_or_create(endpoint=endpoint, defaults=values)
        newest_first = list(user.push_subscriptions.order_by("-pk").values_list("pk", flat=True))
        user.push_subscriptions.filter(
            pk__in=newest_first[settings.TEAHOUSE_PUSH_BROWSERS_PER_USER :]
        ).delete()


def unsubscribe_browser(request: HttpRequest, **_signal: Any) -> None:
    """End the subscription of the request's browser. Also receives `user_logged_out`."""
    if endpoint := request.session.pop(SESSION_KEY, None):
        PushSubscription.objects.filter(endpoint=endpoint).delete()


def unsubscribe_user(user: User, **_signal: Any) -> None:
    """Receives `password_replaced`. Ends the subscriptions of the user and of their bots."""
    PushSubscription.objects.filter(Q(user=user) | Q(user__owner=user)).delete()


def _get_contact_address() -> str:
    """Return the address at which a push service can reach the host. Apple refuses localhost."""
    address = parseaddr(settings.DEFAULT_FROM_EMAIL)[1]
    if "." in address.partition("@")[2]:
        return address
    return f"webmaster@{urlsplit(settings.TEAHOUSE_URL).hostname or 'example.com'}"
