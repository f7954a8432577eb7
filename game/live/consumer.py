"""`/ws/tables/<code>`: decode, call, send."""

import asyncio
import math
from functools import partial

from django.db import Error
from django.utils import timezone, translation

from accounts.exceptions import Denied
from accounts.moderation.word_filter import mask_filtered_words
from game.live import metrics
from game.live.auth import Ticket
from game.live.database import unavailable
from game.live.replica import Replica
from game.live.runtime import get_runtime
from game.rules.refusal import Refusal, gettext_noop
from game.sockets import handshake
from game.sockets.consumer import FLOODING, BaseConsumer
from game.sockets.frames import FrameLimiter, encode
from game.tables import commands, frames, guards, move_check, seating
from game.tables.dispatch import handle_command
from game.tables.state import Identity
from game.translation import translate_refusal

NORMAL_CLOSE = 1000
_STATUS_OF_DISMISSAL = {
    "removed": 403,
    "table_locked": 403,
    "table_closed": 410,
    "too_many_watchers": 429,
}
_TRY_AGAIN = 503


class TableConsumer(BaseConsumer):
    def __init__(self) -> None:
        super().__init__()
        self._limits = FrameLimiter()
        self._language = ""
        self._ticket: Ticket | None = None
        self._replica: Replica | None = None

    async def connect(self) -> None:
        request = handshake.build_request(self.scope)
        if handshake.is_forged(request):
            await self.close()
            return
        self._language = translation.get_language_from_request(request)
        # A browser cannot read why a handshake failed, so other refusals come as a frame.
        await self.accept()
        runtime, code = get_runtime(), self.scope["url_route"]["kwargs"]["code"]
        try:
            self._ticket = await runtime.doorkeeper.admit(request, code, self)
            self._replica = await runtime.replica(self._ticket.table_id)
            await self._replica.join(self._ticket.connection, self)
            for frame in runtime.services.bulletin.announcements:
                self.show(frame)
        except Denied as denial:
            self.turn_away(denial)
        except Refusal as refusal:
            self.dismiss(refusal)
        except Error:
            self.dismiss(unavailable())

    def release(self) -> None:
        if self._ticket:
            get_runtime().doorkeeper.give_back(self._ticket)
            if self._replica:
                self._replica.part(self._ticket.connection.id)

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        if self._replica is None or self._ticket is None or self.is_closing:
            return
        try:
            command = commands.decode_command(self._limits.let_through(text_data))
            metrics.commands[type(command)] += 1
            await self._carry_out(command, self._replica, self._ticket.connection.id)
        except Refusal as refusal:
            self.warn(refusal)
            if self._limits.is_flooded:
                self.close_soon(FLOODING)
        # Frames that arrived together would otherwise keep the loop from everyone else.
        await asyncio.sleep(0)

    async def _carry_out(
        self, command: commands.Command, replica: Replica, connection_id: str
    ) -> None:
        match command:
            case commands.Ping():
                self.show(encode(frames.Pong(replica.table.version)))
            case commands.Check(move):
                self._check(replica, connection_id, move)
            case commands.Hint():
                await self._hint(replica, connection_id)
            case commands.Chat(text):
                line = commands.Chat(self._fit_to_say(text))
                await replica.submit(
                    partial(handle_command, connection_id=connection_id, command=line)
                )
            case _:
                await replica.submit(
                    partial(handle_command, connection_id=connection_id, command=command)
                )
                if isinstance(command, commands.Leave):
                    self.close_soon(NORMAL_CLOSE)

    def _check(self, replica: Replica, connection_id: str, move: str) -> None:
        verdict = move_check.check_move(
            replica.table, guards.require_connection(replica.table, connection_id), move
        )
        named, refusal = verdict.named, verdict.refusal
        answer = frames.Check(
            move=named.move,
            kind=named.kind,
            rank=named.rank,
            legal=refusal is None,
            reason=self._explain(refusal) if refusal else None,
            readings=verdict.readings,
        )
        self.show(encode(answer))

    async def _hint(self, replica: Replica, connection_id: str) -> None:
        table = replica.table
        match = guards.require_turn(table, guards.require_connection(table, connection_id))
        guards.require_unrated(match)
        moves, _ = await get_runtime().services.thinker.answer(table)
        self.show(encode(frames.Hint(moves, *match.position_key)))

    def _fit_to_say(self, text: str) -> str:
        assert self._ticket
        until, now = self._ticket.patron.muted_until, timezone.now()
        if until and until > now:
            raise Refusal(
                "chat_muted",
                gettext_noop("an admin has muted you for another %(minutes)d min"),
                minutes=math.ceil((until - now).total_seconds() / 60),
            )
        return mask_filtered_words(text, get_runtime().services.bulletin.filtered_words)

    def hears(self, speaker: Identity) -> bool:
        """By its owner too, as a bot may be newer than this socket's list."""
        voices = (speaker.user, speaker.owner)
        return self._ticket is not None and self._ticket.patron.blocked.isdisjoint(voices)

    def rename(self, identity: Identity) -> None:
        if self._replica:
            self._replica.insist(partial(seating.update_identity, identity=identity))

    def warn(self, why: Refusal) -> None:
        metrics.refusals[why.code] += 1
        self.show(encode(frames.Error(why.code, self._explain(why))))

    def dismiss(self, why: Refusal) -> None:
        status = _STATUS_OF_DISMISSAL.get(why.code, _TRY_AGAIN)
        self.turn_away(Denied(why.code, self._explain(why), status))

    def turn_away(self, denial: Denied) -> None:
        metrics.refusals[denial.code] += 1
        self.show(encode(frames.Error(denial.code, denial.message)))
        self.close_soon(4000 + denial.status)

    def _explain(self, refusal: Refusal) -> str:
        with translation.override(self._language):
            return translate_refusal(refusal)
