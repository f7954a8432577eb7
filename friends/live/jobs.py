"""The background jobs of this app. Every worker runs them, and it is safe for workers to race."""

from django.conf import settings

from accounts.notifications.services import delete_old_notifications
from friends import presence, table_notifications
from friends.push.delivery import PushSender
from game import services


def start_friends_jobs() -> None:
    services.repeat_in_background(_send_turns, seconds=0.1)
    services.repeat_in_background(_expire_notifications, seconds=10)
    services.repeat_in_background(_delete_old_rows, seconds=600)
    if settings.TEAHOUSE_HTTPS:
        services.repeat_in_background(PushSender().send_new, seconds=1)


async def _send_turns() -> None:
    if table_notifications.waiting_turns:
        await services.run_query(table_notifications.send_waiting_turns)


async def _expire_notifications() -> None:
    await services.run_query(table_notifications.expire_stale_notifications)


async def _delete_old_rows() -> None:
    await services.run_query(delete_old_notifications)
    await services.run_query(presence.delete_dead_presence)
