"""Store who is connected to this worker, and tell its pages when a friend's status changes."""

import asyncio
import math
import time
from collections import Counter, defaultdict
from collections.abc import Collection
from functools import partial
from typing import Literal, TypedDict

from django.utils import timezone

from accounts.authentication import get_users_to_recheck
from accounts.avatars import avatar_url
from accounts.models import User
from friends import presence
from friends.models import Friendship
from friends.selectors import get_friend_ids, get_friends
from game import services
from game.sockets.base_consumer import BaseConsumer
from game.sockets.frames import encode
from game.sockets.worker import per_worker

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
        self._snapshot: dict[int, object] = {}
        self._statuses: dict[int, FriendStatus] = {}
        """Of the snapshot's users. Read when first needed, as each goes to many friends."""
        self._compared_at = timezone.now()
        # A page's first list must not overtake a change, nor miss one.
        self._reading = asyncio.Lock()
        services.repeat_in_background(self._send_changes, COMPARE_SECONDS)

    async def subscribe(self, user_id: int, socket: BaseConsumer) -> None:
        async with self._reading:
            if not self._snapshot:
                self._compared_at = timezone.now()
                self._snapshot = await services.run_query(presence.take_snapshot)
            friends = await services.run_query(partial(self._list_online_friends, user_id))
            self._by_user[user_id].add(socket)
            socket.send_soon(encode(PresenceFrame(type="presence", complete=True, friends=friends)))

    def unsubscribe(self, user_id: int, socket: BaseConsumer) -> None:
        self._by_user[user_id].discard(socket)
        if not self._by_user[user_id]:
            del self._by_user[user_id]

    async def _send_changes(self) -> None:
        async with self._reading:
            if not self._by_user:
                self._snapshot, self._statuses = {}, {}
                return
            changes = await services.run_query(partial(self._read_changes, set(self._by_user)))
            for user_id, friends in changes.items():
                frame = encode(PresenceFrame(type="presence", complete=False, friends=friends))
                for socket in self._by_user.get(user_id, ()):
                    socket.send_soon(frame)

    def _list_online_friends(self, user_id: int) -> list[FriendStatus]:
        online = [pk for pk in get_friend_ids(user_id) if pk in self._snapshot]
        self._statuses |= _read_statuses(set(online) - self._statuses.keys())
        return [self._statuses[pk] for pk in online]

    def _read_changes(self, readers: Collection[int]) -> dict[int, list[FriendStatus]]:
        """Take a new snapshot, and return for each reader the friends whose status has changed."""
        started_at, since, snapshot = timezone.now(), self._compared_at, presence.take_snapshot()
        changed = {user for user, _value in self._snapshot.items() ^ snapshot.items()}
        # Also those who have a new friend to be shown to, or perhaps a new name or picture.
        accepted = Friendship.objects.filter(accepted_at__gte=since).values_list("user", flat=True)
        changed |= snapshot.keys() & {*accepted, *get_users_to_recheck(since)}
        pairs = [(user, pk) for user in changed for pk in get_friend_ids(user) if pk in readers]
        statuses = _read_statuses({user for user, _reader in pairs})
        for user in changed:
            self._statuses.pop(user, None)
        self._statuses |= {user: each for user, each in statuses.items() if user in snapshot}
        self._snapshot, self._compared_at = snapshot, started_at
        changes = defaultdict(list)
        for user, reader in pairs:
            changes[reader].append(statuses[user])
        return changes


get_presence_writer = per_worker(PresenceWriter)
get_presence_feed = per_worker(PresenceFeed)


def describe_online_friends(user: User) -> list[FriendStatus]:
    return [_describe(each) for each in presence.get_statuses(get_friends(user)) if each.online]


def _read_statuses(user_ids: Collection[int]) -> dict[int, FriendStatus]:
    users = User.objects.in_bulk(user_ids).values()
    return {each.user.pk: _describe(each) for each in presence.get_statuses(users)} if users else {}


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
