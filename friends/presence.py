"""Who is online, and at which public table. A private table is never revealed."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import Any

from django.db import transaction
from django.db.models import QuerySet, TextField
from django.db.models.functions import Cast

from accounts.models import User
from friends.models import Presence
from game.models import IS_LISTED, IS_OPEN, Connection, Table, Worker
from game.rules import GAMES
from game.selectors import get_live_workers


@dataclass(frozen=True, slots=True)
class Status:
    """What a user's friends may know of them."""

    user: User
    online: bool
    table: Table | None

    @property
    def game_title(self) -> str:
        return GAMES[self.table.game].title if self.table else ""

    @property
    def action(self) -> str | None:
        """What a friend can do at the table: "join", "watch" or nothing."""
        if self.table is None or self.table.is_closed_to_newcomers:
            return None
        return "join" if None in self.table.seats else "watch"


def get_statuses(users: Iterable[User]) -> list[Status]:
    """Return the users' statuses: first those online at a table, then the others online."""
    users = list(users)
    ids = [user.pk for user in users if user.is_active and not user.appears_offline]
    online = _get_online_ids(ids)
    table_of = dict(_get_public_seats().filter(user__in=ids).values_list("user", "table"))
    tables = Table.objects.in_bulk(set(table_of.values()))
    statuses = [Status(u, u.pk in online, tables.get(table_of.get(u.pk))) for u in users]
    return sorted(statuses, key=lambda each: (not each.online, not (each.online and each.table)))


def take_snapshot() -> dict[int, object]:
    """Return, for each user who is seen online, a value that changes when their status does."""
    hidden = User.objects.filter(appears_offline=True).values_list("pk", flat=True)
    # The seats stay as text: decoding them would cost more than all the rest.
    columns = "user", "table", "table__phase", Cast("table__seats", TextField())
    seated = {row[0]: row for row in _get_public_seats().values_list(*columns)}
    return {user: seated.get(user) for user in _get_online_ids(None) - set(hidden)}


def set_appears_offline(user: User, value: bool) -> None:
    User.objects.filter(pk=user.pk).update(appears_offline=value)


def get_stored_ids(worker: str) -> set[int]:
    return set(Presence.objects.filter(worker=worker).values_list("user", flat=True))


@transaction.atomic
def store_changes(worker: str, arrived: Collection[int], left: Collection[int]) -> None:
    Presence.objects.filter(worker=worker, user__in=left).delete()
    rows = [Presence(worker=worker, user_id=user) for user in arrived]
    Presence.objects.bulk_create(rows, ignore_conflicts=True)


def delete_dead_presence() -> None:
    Presence.objects.exclude(worker__in=Worker.objects.values("pk")).delete()


def _get_online_ids(among: Collection[int] | None) -> set[int]:
    workers = list(get_live_workers().values_list("pk", flat=True))
    online: set[int] = set()
    for model in (Presence, Connection):
        rows = model.objects.filter(worker__in=workers)
        rows = rows if among is None else rows.filter(user__in=among)
        online.update(rows.values_list("user", flat=True))
    return online


def _get_public_seats() -> QuerySet[Any]:
    """Return the seats at listed tables, oldest first, so that a user's newest one wins."""
    listed = Table.objects.filter(IS_OPEN, IS_LISTED)
    return Table.players.through.objects.filter(table__in=listed).order_by("pk")
