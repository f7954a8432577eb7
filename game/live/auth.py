"""Authenticating tables' sockets when they open, and again when their user's account changes."""

import asyncio
import uuid
from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Protocol

from django.conf import settings
from django.http import HttpRequest
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from accounts.authentication import get_users_to_recheck
from accounts.exceptions import Denied
from accounts.models import User
from accounts.moderation.blocking import get_blocked_ids
from game import selectors
from game.live.context import WorkerContext
from game.models import Table
from game.sockets import handshake
from game.storage.leases import count_connections_on_other_workers
from game.tables.state import ConnectionInfo, Identity


@dataclass(frozen=True, slots=True)
class SocketUser:
    """The parts of a user's account that an open socket needs."""

    identity: Identity
    muted_until: datetime | None
    blocked_ids: frozenset[int]


class SessionConsumer(Protocol):
    scope: Any
    language: str

    def reject(self, error: Denied) -> None: ...

    def update_identity(self, identity: Identity) -> None: ...


@dataclass(slots=True)
class SocketSession:
    """One authenticated socket at one table."""

    connection: ConnectionInfo
    table_id: int
    consumer: SessionConsumer
    user: SocketUser
    club: str | None
    """The club whose table it is."""


class SocketSessions:
    """This worker's authenticated sockets."""

    def __init__(self, context: WorkerContext) -> None:
        self._context = context
        self._by_user: defaultdict[int, dict[str, SocketSession]] = defaultdict(dict)
        self._rechecked_at = timezone.now()
        self._opening = asyncio.Semaphore(2)

    async def open(
        self, request: HttpRequest, code: str, consumer: SessionConsumer
    ) -> SocketSession:
        """Authenticate a socket for the table with this code, or raise Denied."""
        context = self._context
        # Few at a time, so that a crowd that connects cannot starve the matches in play.
        async with self._opening:
            now = await context.clock.now()
            await context.site_settings.ensure_loaded()
            user, table, sockets_elsewhere = await context.database.run(
                self._authorize, request, consumer.language, code, now
            )
        user_id, limit = user.identity.user, settings.TEAHOUSE_SOCKETS_PER_USER
        if sockets_elsewhere + len(self._by_user.get(user_id, ())) >= limit:
            with translation.override(consumer.language):
                message = _("You may have at most %(limit)d connections. Close a tab first.")
            raise Denied("too_many_sockets", message % {"limit": limit}, 429)
        is_watching = request.GET.get("watch", "0") not in ("0", "", "false")
        connection = ConnectionInfo(uuid.uuid4().hex, user.identity, context.worker_id, is_watching)
        session = SocketSession(connection, table.pk, consumer, user, table.terms.get("club"))
        self._by_user[user_id][connection.id] = session
        return session

    def close(self, session: SocketSession) -> None:
        user_id = session.connection.identity.user
        del self._by_user[user_id][session.connection.id]
        if not self._by_user[user_id]:
            del self._by_user[user_id]

    async def recheck_changed_users(self) -> None:
        """Apply bans, logouts, new passwords, revoked tokens, mutes, blocks and new names."""
        database, started_at = self._context.database, timezone.now()
        since = self._rechecked_at - handshake.RECHECK_OVERLAP
        for user_id in await database.run(get_users_to_recheck, since):
            for session in list(self._by_user.get(user_id, {}).values()):
                try:
                    user = await database.run(_reauthenticate, session.consumer, session.club)
                except Denied as error:
                    session.consumer.reject(error)
                    continue
                if user.identity != session.user.identity:
                    session.consumer.update_identity(user.identity)
                session.user = user
        self._rechecked_at = started_at

    def _authorize(
        self, request: HttpRequest, language: str, code: str, now: float
    ) -> tuple[SocketUser, Table, int]:
        """Return the user, the table, and how many sockets the user has on other workers."""
        with translation.override(language):
            user = handshake.authenticate(request)
            table = selectors.find_table(request, user, code)
            # A page that slept while its table closed must not join a new one with the same code.
            if request.GET.get("table", str(table.pk)) != str(table.pk):
                raise Denied("table_closed", _("this table has closed"), 410)
            selectors.require_can_join(user, table)
        elsewhere = count_connections_on_other_workers(user.pk, self._context.worker_id, now)
        return _build_socket_user(user), table, elsewhere


def _reauthenticate(consumer: SessionConsumer, club: str | None) -> SocketUser:
    with translation.override(consumer.language):
        user = handshake.authenticate(handshake.build_request(consumer.scope))
        if not selectors.is_in_club(user, club):
            raise selectors.build_outsider_error()
        return _build_socket_user(user)


def _build_socket_user(user: User) -> SocketUser:
    return SocketUser(selectors.build_identity(user), user.muted_until, get_blocked_ids(user.pk))
