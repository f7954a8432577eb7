"""Store who is connected to this worker, and tell its pages when a friend's status changes."""

import asyncio
import math
import time
from collections import Counter, defaultdict
from collections.abc import Collection
from datetime import datetime
from functools import partial
from typing import Literal, TypedDict

from django.utils import timezone

from accounts.avatars import avatar_url
from accounts.models import User
from friends import presence
from friends.live.worker import per_worker
from friends.models import Friendship
from friends.selectors import get_friends
from game import services
from game.sockets.base_consumer import BaseConsumer
from game.sockets.frames import encode

STORE_SECONDS = 0.25
LINGER_SECONDS = 3
"""A user stays online this long after their last socket closes, as the next page opens another."""
RECONCILE_SECONDS = 60
"""A worker that froze may have lost its rows, so it checks them this often."""
COMPARE_SECONDS = 2


class FriendStatus(TypedDict):
    id: int
    name: str
    avatar: str
    online: bool
    table: str | None
    game: str | None
    action: str | None


class PresenceFrame(TypedDict):
    type: Literal["presence"]
    complete: bool
    """Whether these are all the friends who are online, and not only changes."""
    friends: list[FriendStatus]


class PresenceWriter:
    """Keeps this worker's `Presence` rows. One transaction stores all that has changed."""

    def __init__(self) -> None:
        self._sockets: Counter[int] = Counter()
        self._left_at: dict[int, float] = {}
        self._stored: set[int] = set()
        self._has_changed = False
        self._reconciled_at = -math.inf
        services.repeat_in_background(self._store, STORE_SECONDS)

    def add(self, user_id: int) -> None:
        self._sockets[user_id] += 1
        self._left_at.pop(user_id, None)
        self._has_changed |= user_id not in self._stored

    def remove(self, user_id: int) -> None:
        self._sockets[user_id] -= 1
        if not self._sockets[user_id]:
            self._left_at[user_id] = time.monotonic()

    async def _store(self) -> None:
        worker, now = services.get_worker_id(), time.monotonic()
        for user_id in [pk for pk, at in self._left_at.items() if at < now - LINGER_SECONDS]:
            del self._sockets[user_id], self._left_at[user_id]
            self._has_changed = True
        if self._sockets and now > self._reconciled_at + RECONCILE_SECONDS:
            self._stored = await services.run_query(partial(presence.get_stored_ids, worker))
            self._reconciled_at, self._has_changed = now, True
        if self._has_changed:
            online = set(self._sockets)
            if online != self._stored:
                changes = online - self._stored, self._stored - online
                await services.run_query(partial(presence.store_changes, worker, *changes))
            self._stored, self._has_changed = online, self._sockets.keys() != online


class PresenceFeed:
    """Compares who is online with the last time, and sends each page only its friends' changes."""

    def __init__(self) -> None:
        self._by_user: defaultdict[int, set[BaseConsumer]] = defaultdict(set)
        self._snapshot: dict[int, object] | None = None
        self._compared_at = timezone.now()
        # A page's first list must not overtake a change, nor miss one.
        self._reading = asyncio.Lock()
        services.repeat_in_background(self._send_changes, COMPARE_SECONDS)

    async def subscribe(self, user_id: int, socket: BaseConsumer) -> None:
        async with self._reading:
            if self._snapshot is None:
                self._compared_at = timezone.now()
                self._snapshot = await services.run_query(presence.take_snapshot)
            friends = await services.run_query(partial(describe_online_friends, User(pk=user_id)))
            self._by_user[user_id].add(socket)
            socket.send_soon(encode(PresenceFrame(type="presence", complete=True, friends=friends)))

    def unsubscribe(self, user_id: int, socket: BaseConsumer) -> None:
        self._by_user[user_id].discard(socket)
        if not self._by_user[user_id]:
            del self._by_user[user_id]

    async def _send_changes(self) -> None:
        async with self._reading:
            if self._snapshot is None or not self._by_user:
                self._snapshot = None
                return
            started_at = timezone.now()
            read = partial(_read_changes, self._snapshot, self._compared_at, set(self._by_user))
            self._snapshot, changes = await services.run_query(read)
            self._compared_at = started_at
            for user_id, friends in changes.items():
                frame = encode(PresenceFrame(type="presence", complete=False, friends=friends))
                for socket in self._by_user.get(user_id, ()):
                    socket.send_soon(frame)


get_presence_writer = per_worker(PresenceWriter)
get_presence_feed = per_worker(PresenceFeed)


def describe_online_friends(user: User) -> list[FriendStatus]:
    return [_describe(each) for each in presence.get_statuses(get_friends(user)) if each.online]


def _read_changes(
    before: dict[int, object], since: datetime, readers: Collection[int]
) -> tuple[dict[int, object], dict[int, list[FriendStatus]]]:
    """Return a new snapshot, and for each reader the friends whose status has changed."""
    after = presence.take_snapshot()
    changed = {user for user, _value in before.items() ^ after.items()}
    new_friends = Friendship.objects.filter(accepted_at__gte=since).values_list("user", flat=True)
    changed.update(after.keys() & new_friends)
    pairs = Friendship.objects.filter(user__in=changed).exclude(accepted_at=None)
    wanted = [pair for pair in pairs.values_list("user", "friend") if pair[1] in readers]
    users = User.objects.in_bulk({user for user, _reader in wanted}).values()
    statuses = {each.user.pk: _describe(each) for each in presence.get_statuses(users)}
    changes = defaultdict(list)
    for user, reader in wanted:
        changes[reader].append(statuses[user])
    return after, changes


def _describe(status: presence.Status) -> FriendStatus:
    user, table = status.user, status.table
    return FriendStatus(
        id=user.pk,
        name=user.username,
        avatar=avatar_url(user.avatar),
        online=status.online,
        table=table.code if table else None,
        game=table.game if table else None,
        action=status.action,
    )
