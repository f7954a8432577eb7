"""The consumer of `/ws/tables/<code>`: it decodes commands and hands them to the table."""

import math
import time
from collections.abc import Mapping
from functools import partial
from typing import ClassVar

from django.db import Error
from django.http import HttpRequest
from django.utils import timezone

from accounts.exceptions import Denied
from accounts.moderation.word_filter import mask_filtered_words
from game.live import metrics
from game.live.auth import SocketSession
from game.live.database import build_unavailable_error
from game.live.replica import Replica
from game.live.runtime import get_runtime
from game.rules.refusal import Refusal, gettext_noop
from game.sockets.base_consumer import BaseConsumer
from game.sockets.frames import encode
from game.tables import commands, frames, guards, move_check, practice, seating
from game.tables.dispatch import handle_command
from game.tables.history import MatchHistory
from game.tables.state import Identity

CLOSE_NORMAL = 1000


class TableConsumer(BaseConsumer):
    refusal_statuses: ClassVar[Mapping[str, int]] = {
        "no_watchers": 403,
        "removed": 403,
        "table_locked": 403,
        "table_closed": 410,
        "too_many_watchers": 429,
    }
    # `on_connect` sets these. No frame is handled unless it succeeds.
    session: SocketSession
    replica: Replica
    history: MatchHistory

    async def on_connect(self, request: HttpRequest) -> None:
        runtime, code = get_runtime(), self.scope["url_route"]["kwargs"]["code"]
        self.history = MatchHistory()
        try:
            self.session = await runtime.sessions.open(request, code, self)
            self.replica = await runtime.get_replica(self.session.table_id)
            await self.replica.connect(self.session.connection, self)
        except Error:
            raise build_unavailable_error() from None
        for frame in runtime.site_settings.announcements:
            self.send_soon(frame)

    def on_disconnect(self) -> None:
        if hasattr(self, "session"):
            get_runtime().sessions.close(self.session)
        if hasattr(self, "replica"):
            self.replica.disconnect(self.session.connection.id)
        # The session refers to this consumer, and a cycle would keep the socket in memory.
        vars(self).pop("session", None)

    async def on_frame(self, text: str) -> None:
        command = commands.decode_command(text)
        metrics.commands[type(command)] += 1
        match command:
            case commands.Ping():
                self.send_soon(encode(frames.Pong(self.replica.table.version)))
            case commands.Check(move):
                self._send_move_check(move)
            case commands.Hint():
                await self._send_hint()
            case commands.ListMoves(start):
                self.send_soon(encode(self.history.list_moves(self.replica.table, start)))
            case commands.ListPositions(start):
                self.send_soon(encode(self.history.list_positions(self.replica.table, start)))
            case commands.Chat(message):
                await self._submit(commands.Chat(self._moderate_chat(message)))
            case commands.Leave():
                await self._submit(command)
                self.close_soon(CLOSE_NORMAL)
            case _:
                await self._submit(command)

    def send_error(self, error: Denied | Refusal) -> None:
        metrics.refusals[error.code] += 1
        super().send_error(error)

    def accepts_chat_from(self, sender: Identity) -> bool:
        # A blocked player's bot may be newer than our list, so its owner is checked too.
        return self.session.user.blocked_ids.isdisjoint((sender.user, sender.owner))

    def update_identity(self, identity: Identity) -> None:
        """Show the user's new name or avatar at the table."""
        if hasattr(self, "replica"):
            self.replica.submit_with_retry(partial(seating.update_identity, identity=identity))

    async def _submit(self, command: commands.ChangeCommand) -> None:
        connection_id = self.session.connection.id
        action = partial(handle_command, connection_id=connection_id, command=command)
        started_at = time.monotonic()
        try:
            await self.replica.submit(action)
        finally:
            metrics.actions.record(time.monotonic() - started_at)

    def _send_move_check(self, move: str) -> None:
        table = self.replica.table
        connection = guards.require_connection(table, self.session.connection.id)
        verdict = move_check.check_move(table, connection, move)
        named, refusal = verdict.named, verdict.refusal
        frame = frames.Check(
            move=named.move,
            kind=named.kind,
            rank=named.rank,
            legal=refusal is None,
            reason=self.translate_error(refusal).message if refusal else None,
            readings=verdict.readings,
        )
        self.send_soon(encode(frame))

    async def _send_hint(self) -> None:
        table = self.replica.table
        connection = guards.require_connection(table, self.session.connection.id)
        match = guards.require_turn(table, connection)
        guards.require_hints_allowed(table)
        if practice.should_record_hint(table):
            # Stored first, so that no crash can leave a hint given and not counted.
            await self.replica.submit(partial(practice.record_hint, match_id=match.id))
        ranked = await get_runtime().engine_pool.rank_moves(table)
        self.send_soon(encode(frames.Hint(ranked.moves, *match.position_key)))

    def _moderate_chat(self, message: str) -> str:
        """Return the message with filtered words masked. Raises Refusal if the user is muted."""
        muted_until, now = self.session.user.muted_until, timezone.now()
        if muted_until and muted_until > now:
            raise Refusal(
                "chat_muted",
                gettext_noop("an admin has muted you for another %(minutes)d min"),
                minutes=math.ceil((muted_until - now).total_seconds() / 60),
            )
        return mask_filtered_words(message, get_runtime().site_settings.filtered_words)
