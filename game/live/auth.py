"""Who may open a socket, and who may keep one."""

import asyncio
import uuid
from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any, Protocol

from django.conf import settings
from django.http import HttpRequest
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from accounts import authentication
from accounts.exceptions import Denied
from accounts.models import User
from accounts.moderation.blocking import get_blocked_ids
from game.live.context import WorkerContext
from game.sockets import handshake
from game.storage.finding import find_table, require_can_join
from game.storage.leases import count_connections_on_other_workers
from game.storage.opening import build_identity
from game.tables.state import ConnectionInfo, Identity

# A logout is announced just before it takes effect, and machines' clocks differ a little.
_LOOK_BACK = timedelta(seconds=10)


@dataclass(frozen=True, slots=True)
class Patron:
    """As much of a user's account as an open socket needs."""

    identity: Identity
    muted_until: datetime | None
    blocked: frozenset[int]


class Holder(Protocol):
    scope: Any

    def turn_away(self, denial: Denied) -> None: ...

    def rename(self, identity: Identity) -> None: ...


@dataclass(slots=True)
class Ticket:
    connection: ConnectionInfo
    table_id: int
    holder: Holder
    patron: Patron


class Doorkeeper:
    def __init__(self, services: WorkerContext) -> None:
        self._services = services
        self._tickets: defaultdict[int, dict[str, Ticket]] = defaultdict(dict)
        self._checked_at = timezone.now()
        self._door = asyncio.Lock()

    async def admit(self, request: HttpRequest, code: str, holder: Holder) -> Ticket:
        """Raises Denied. The ticket must be given back."""
        services = self._services
        # One at a time: the busier the event loop, the slower a crowd gets in, and play goes on.
        async with self._door:
            now = await services.clock.now()
            await services.bulletin.ready()
            patron, table_id, elsewhere = await services.database.run(
                self._look_up, request, code, now
            )
        who = patron.identity
        most = settings.TEAHOUSE_SOCKETS_PER_USER
        if elsewhere + len(self._tickets.get(who.user, ())) >= most:
            with _language_of(request):
                message = _("You may have at most %(limit)d connections. Close a tab first.")
            raise Denied("too_many_sockets", message % {"limit": most}, 429)
        watching = request.GET.get("watch", "0") not in ("0", "", "false")
        connection = ConnectionInfo(uuid.uuid4().hex, who, services.worker, watching)
        ticket = self._tickets[who.user][connection.id] = Ticket(
            connection, table_id, holder, patron
        )
        return ticket

    def give_back(self, ticket: Ticket) -> None:
        user = ticket.connection.identity.user
        del self._tickets[user][ticket.connection.id]
        if not self._tickets[user]:
            del self._tickets[user]

    async def recheck(self) -> None:
        """Act on bans, logouts, new passwords, revoked tokens, mutes, blocks and new names."""
        database, started = self._services.database, timezone.now()
        for user in await database.run(
            authentication.get_users_to_recheck, self._checked_at - _LOOK_BACK
        ):
            for ticket in list(self._tickets.get(user, {}).values()):
                try:
                    patron = await database.run(_identify_again, ticket.holder.scope)
                except Denied as denial:
                    ticket.holder.turn_away(denial)
                    continue
                if patron.identity != ticket.patron.identity:
                    ticket.holder.rename(patron.identity)
                ticket.patron = patron
        self._checked_at = started

    def _look_up(self, request: HttpRequest, code: str, now: float) -> tuple[Patron, int, int]:
        with _language_of(request):
            user = handshake.identify(request)
            table = find_table(request, user, code)
            require_can_join(user, table)
        elsewhere = count_connections_on_other_workers(user.pk, self._services.worker, now)
        return _patron(user), table.pk, elsewhere


def _identify_again(scope: Any) -> Patron:
    request = handshake.build_request(scope)
    with _language_of(request):
        return _patron(handshake.identify(request))


def _patron(user: User) -> Patron:
    return Patron(build_identity(user), user.muted_until, get_blocked_ids(user.pk))


def _language_of(request: HttpRequest) -> translation.override:
    return translation.override(translation.get_language_from_request(request))
