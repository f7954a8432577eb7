"""The consumer of `/ws/lobby`, which sends the list of public tables whenever it changes."""

import asyncio
from collections.abc import Callable

from django.http import HttpRequest

from game import services
from game.sockets.base_consumer import BaseConsumer
from game.sockets.frames import encode
from game.sockets.worker import per_worker
from lobby.listing import TablesFrame, get_public_tables, serialize_table
from lobby.live_game import LiveGameReader

TABLES_SHOWN = 50


class LobbyConsumer(BaseConsumer):
    checks_origin = False

    async def on_connect(self, request: HttpRequest) -> None:
        tables, live_game = _get_feeds()
        await tables.add(self)
        if request.GET.get("live") == "1":
            await live_game.add(self)

    async def on_frame(self, text: str) -> None:
        """Answer any frame as a `ping`, which is the only command here."""
        self.send_soon('{"type": "pong"}')

    def on_disconnect(self) -> None:
        for feed in _get_feeds():
            feed.viewers.discard(self)


class _Feed:
    """Builds a frame once a second for all of a worker's viewers, and sends it if it changed."""

    def __init__(self, build_frame: Callable[[], object]) -> None:
        self.viewers: set[BaseConsumer] = set()
        self._build_frame = build_frame
        self._frame = ""
        self._refreshing = asyncio.Lock()
        services.repeat_in_background(self._refresh, seconds=1)

    async def add(self, viewer: BaseConsumer) -> None:
        self.viewers.add(viewer)
        if self._frame:
            viewer.send_soon(self._frame)
        elif len(self.viewers) == 1:
            await self._refresh()

    async def _refresh(self) -> None:
        async with self._refreshing:
            frame = await services.run_query(self._encode_frame) if self.viewers else ""
            if frame != self._frame:
                self._frame = frame
                for viewer in self.viewers:
                    viewer.send_soon(frame)

    def _encode_frame(self) -> str:
        return encode(self._build_frame())


@per_worker
def _get_feeds() -> tuple[_Feed, _Feed]:
    return _Feed(_build_tables_frame), _Feed(LiveGameReader().read)


def _build_tables_frame() -> TablesFrame:
    tables = [serialize_table(row) for row in get_public_tables()[:TABLES_SHOWN]]
    return TablesFrame(type="tables", tables=tables)
