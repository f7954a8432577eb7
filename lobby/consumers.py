"""The consumer of `/ws/lobby`, which sends the list of public tables whenever it changes."""

import asyncio
import json
from functools import cache

from django.http import HttpRequest

from game import services
from game.sockets.base_consumer import BaseConsumer
from lobby.listing import TablesFrame, get_public_tables, serialize_table

TABLES_SHOWN = 50


class LobbyConsumer(BaseConsumer):
    checks_origin = False

    async def on_connect(self, request: HttpRequest) -> None:
        await _get_feed(asyncio.get_running_loop()).add(self)

    async def on_frame(self, text: str) -> None:
        """Answer any frame as a `ping`, which is the only command here."""
        self.send_soon('{"type": "pong"}')

    def on_disconnect(self) -> None:
        _get_feed(asyncio.get_running_loop()).viewers.discard(self)


class _TableFeed:
    """Reads the list once a second for all of a worker's viewers."""

    def __init__(self) -> None:
        self.viewers: set[BaseConsumer] = set()
        self._frame = ""
        services.repeat_in_background(self._refresh, seconds=1)

    async def add(self, viewer: BaseConsumer) -> None:
        self.viewers.add(viewer)
        if self._frame:
            viewer.send_soon(self._frame)
        elif len(self.viewers) == 1:
            await self._refresh()

    async def _refresh(self) -> None:
        frame = await services.run_query(_build_tables_frame) if self.viewers else ""
        if frame != self._frame:
            self._frame = frame
            for viewer in self.viewers:
                viewer.send_soon(frame)


@cache
def _get_feed(loop: asyncio.AbstractEventLoop) -> _TableFeed:
    return _TableFeed()


def _build_tables_frame() -> str:
    tables = [serialize_table(row) for row in get_public_tables()[:TABLES_SHOWN]]
    return json.dumps(TablesFrame(type="tables", tables=tables), ensure_ascii=False)
