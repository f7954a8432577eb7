"""Notifications that lead to a table: invitations, and one's turn at a table that one has left."""

from collections import deque
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_noop

from accounts.models import Notification, User
from accounts.notifications.services import send_notifications
from game.models import IS_OPEN, Table
from game.rules import GAMES

LIFETIME = timedelta(days=1)
"""How long one can be acted on, if its table stays open."""

_TURN_TEMPLATE = gettext_noop("It is your turn at %(game)s, table %(code)s.")

waiting_turns: deque[tuple[int, int]] = deque(maxlen=10_000)
"""The table's and the user's id of each turn that this process has yet to announce."""


def notify_about_table(
    notification: Notification, table: Table, repeat_after: timedelta = timedelta()
) -> None:
    """Complete a notification and send it, in place of an earlier one that is old enough."""
    now = timezone.now()
    notification.key = f"{notification.kind}:{table.pk}"
    notification.values = {"game": GAMES[table.game].title, "code": table.code, "table": table.pk}
    notification.url = reverse("table", args=[table.code])
    notification.expires_at = now + LIFETIME
    earlier = Notification.objects.filter(user=notification.user_id, key=notification.key)
    earlier.filter(created_at__lte=now - repeat_after).delete()
    send_notifications([notification])


def queue_turn(table_id: int, user_id: int, **_signal: Any) -> None:
    """Receives `turn_came_while_away`, on the thread that stores moves, which must not wait."""
    waiting_turns.append((table_id, user_id))


@transaction.atomic
def send_waiting_turns() -> None:
    turns = [waiting_turns.popleft() for _ in range(len(waiting_turns))]
    tables = Table.objects.filter(phase="playing").in_bulk({table for table, _ in turns})
    users = User.objects.filter(is_active=True).in_bulk({user for _, user in turns})
    for table, user in turns:
        if table in tables and user in users:
            kind = Notification.Kind.TURN
            notification = Notification(user_id=user, kind=kind, template=_TURN_TEMPLATE)
            notify_about_table(notification, tables[table])


def expire_stale_notifications() -> None:
    """End those whose table has closed, as its code may be given out again, or stopped playing."""
    now, kinds = timezone.now(), Notification.Kind
    current = Notification.objects.filter(expires_at__gt=now)
    for kind, is_wanted in ((kinds.INVITATION, IS_OPEN), (kinds.TURN, Q(phase="playing"))):
        rows = current.filter(kind=kind).values_list("pk", "values")
        table_of = {pk: values["table"] for pk, values in rows}
        tables = Table.objects.filter(is_wanted, pk__in=set(table_of.values()))
        wanted = set(tables.values_list("pk", flat=True))
        if stale := [pk for pk, table in table_of.items() if table not in wanted]:
            current.filter(pk__in=stale).update(expires_at=now)
