"""What "Export my data" holds of a user's friends and notifications."""

from typing import Any

from accounts.models import User
from accounts.notifications.selectors import get_notifications, serialize_notification
from friends import selectors


def export_friends_data(user: User) -> dict[str, Any]:
    return {
        "friends": [other.username for other in selectors.get_friends(user)],
        "friend_requests": {
            "incoming": [other.username for other in selectors.get_incoming(user)],
            "outgoing": [other.username for other in selectors.get_outgoing(user)],
        },
        "appears_offline": user.appears_offline,
        "notifications": [serialize_notification(each) for each in get_notifications(user.pk)],
        "push_subscriptions": [
            {"service": each.service, "language": each.language, "created_at": each.created_at}
            for each in user.push_subscriptions.order_by("pk")
        ],
    }
