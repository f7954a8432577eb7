"""`/ws/lobby`: the list of tables, read once a second for all of a process's viewers."""

import asyncio
import json
from functools import cache

from django.utils import translation

from game.live.runtime import Runtime, get_runtime
from game.rules.refusal import Refusal
from game.sockets import handshake
from game.sockets.consumer import FLOODING, BaseConsumer
from game.sockets.frames import FrameLimiter, encode
from game.tables.frames import Error
from game.translation import translate_refusal
from lobby.listing import TablesFrame, get_public_tables, serialize_table

TABLES_SHOWN = 50


class LobbyConsumer(BaseConsumer):
    async def connect(self) -> None:
        self._limits = FrameLimiter()
        self._language = translation.get_language_from_request(handshake.build_request(self.scope))
        await self.accept()
        await _feed(get_runtime()).add(self)

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        """The only thing to say here is `ping`."""
        if self.is_closing:
            return
        try:
            self._limits.let_through(text_data)
        except Refusal as refusal:
            with translation.override(self._language):
                self.show(encode(Error(refusal.code, translate_refusal(refusal))))
            if self._limits.is_flooded:
                self.close_soon(FLOODING)
        else:
            self.show('{"type": "pong"}')
        # Frames that arrived together would otherwise keep the loop from everyone else.
        await asyncio.sleep(0)

    def release(self) -> None:
        _feed(get_runtime()).viewers.discard(self)


class _Feed:
    def __init__(self, runtime: Runtime) -> None:
        self.viewers: set[BaseConsumer] = set()
        self._database = runtime.services.database
        self._frame = ""
        runtime.services.tasks.repeat(self._refresh, 1)

    async def add(self, viewer: BaseConsumer) -> None:
        self.viewers.add(viewer)
        if self._frame:
            viewer.show(self._frame)
        elif len(self.viewers) == 1:
            await self._refresh()

    async def _refresh(self) -> None:
        frame = await self._database.run(_read) if self.viewers else ""
        if frame != self._frame:
            self._frame = frame
            for viewer in self.viewers:
                viewer.show(frame)


@cache
def _feed(runtime: Runtime) -> _Feed:
    return _Feed(runtime)


def _read() -> str:
    tables = [serialize_table(row) for row in get_public_tables()[:TABLES_SHOWN]]
    return json.dumps(TablesFrame(type="tables", tables=tables), ensure_ascii=False)
