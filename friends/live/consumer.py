"""The consumer of `/ws/me`, which sends a user's notifications and marks them as online."""

import asyncio
from collections import defaultdict
from functools import partial

from django.conf import settings
from django.db import Error
from django.http import HttpRequest
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from accounts.authentication import get_users_to_recheck
from accounts.exceptions import Denied
from friends.live.feed import get_feed
from friends.live.presence import get_presence_feed, get_presence_writer
from game import services
from game.sockets import handshake
from game.sockets.base_consumer import BaseConsumer
from game.sockets.worker import per_worker

CLOSE_TRY_AGAIN = 4503


class UserConsumer(BaseConsumer):
    user_id: int | None = None

    async def on_connect(self, request: HttpRequest) -> None:
        connected_at = timezone.now()
        try:
            self.user_id = await get_user_sockets().add(self)
            get_presence_writer().add(self.user_id)
            if request.GET.get("unread") == "1":
                await get_feed().subscribe_page(self.user_id, self)
            else:
                get_feed().subscribe(self.user_id, self, since=connected_at)
            if request.GET.get("presence") == "1":
                await get_presence_feed().subscribe(self.user_id, self)
        except Error:
            self.close_soon(CLOSE_TRY_AGAIN)

    async def on_frame(self, text: str) -> None:
        """Answer any frame as a `ping`, which is the only command here."""
        self.send_soon('{"type": "pong"}')

    def on_disconnect(self) -> None:
        if self.user_id is not None:
            get_feed().unsubscribe(self.user_id, self)
            get_presence_feed().unsubscribe(self.user_id, self)
            get_presence_writer().remove(self.user_id)
            get_user_sockets().remove(self.user_id, self)


class UserSockets:
    """A worker's authenticated sockets of `/ws/me`. They are counted apart from tables' sockets."""

    def __init__(self) -> None:
        self._by_user: defaultdict[int, set[BaseConsumer]] = defaultdict(set)
        self._rechecked_at = timezone.now()
        self._opening = asyncio.Lock()
        services.repeat_in_background(self._recheck_changed_users, seconds=1)

    async def add(self, socket: BaseConsumer) -> int:
        """Authenticate the socket and return its user's id, or raise Denied."""
        # One at a time, so that a crowd that connects cannot starve the matches in play.
        async with self._opening:
            user_id = await services.run_query(partial(_authenticate, socket))
        limit = settings.TEAHOUSE_SOCKETS_PER_USER
        if len(self._by_user.get(user_id, ())) >= limit:
            with translation.override(socket.language):
                message = _("You may have at most %(limit)d connections. Close a tab first.")
            raise Denied("too_many_sockets", message % {"limit": limit}, 429)
        self._by_user[user_id].add(socket)
        return user_id

    def remove(self, user_id: int, socket: BaseConsumer) -> None:
        self._by_user[user_id].discard(socket)
        if not self._by_user[user_id]:
            del self._by_user[user_id]

    async def _recheck_changed_users(self) -> None:
        """Close the sockets of those who were banned, logged out or lost their token."""
        started_at, since = timezone.now(), self._rechecked_at - handshake.RECHECK_OVERLAP
        if self._by_user:
            for user_id in await services.run_query(partial(get_users_to_recheck, since)):
                for socket in list(self._by_user.get(user_id, ())):
                    try:
                        await services.run_query(partial(_authenticate, socket))
                    except Denied as error:
                        socket.reject(error)
        self._rechecked_at = started_at


get_user_sockets = per_worker(UserSockets)


def _authenticate(socket: BaseConsumer) -> int:
    with translation.override(socket.language):
        return handshake.authenticate(handshake.build_request(socket.scope)).pk
