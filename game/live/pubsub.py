"""Stored events, passed between processes over the channel layer.

The wire only makes things quick. It may drop anything, and then replicas read the log instead.
"""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress

import msgspec
from channels.layers import get_channel_layer

from game.tables.events import LoggedEvent

logger = logging.getLogger(__name__)

_DECODER = msgspec.json.Decoder(list[LoggedEvent])
_PATIENCE_SECONDS = 2
_MOST_UNSENT = 10_000


def _group(table_id: int) -> str:
    return f"table.{table_id}"


class Wire:
    """A process has one channel, and joins a table's group once however many sockets it has."""

    def __init__(self, deliver: Callable[[int, list[LoggedEvent]], None]) -> None:
        layer = get_channel_layer()
        assert layer
        self._layer = layer
        self._deliver = deliver
        self._channel = ""
        self._wanted: set[int] = set()
        self._joined: set[int] = set()
        self._wants_changed = asyncio.Event()
        self._unsent: asyncio.Queue[tuple[int, list[LoggedEvent]]] = asyncio.Queue(_MOST_UNSENT)
        self._failing = False

    def follow(self, table_id: int) -> None:
        self._wanted.add(table_id)
        self._wants_changed.set()

    def unfollow(self, table_id: int) -> None:
        self._wanted.discard(table_id)
        self._wants_changed.set()

    def publish(self, table_id: int, logged_events: list[LoggedEvent]) -> None:
        with suppress(asyncio.QueueFull):
            self._unsent.put_nowait((table_id, logged_events))

    async def run(self) -> None:
        while not await self._try(self._open()):  # noqa: ASYNC110
            await asyncio.sleep(1)
        await asyncio.gather(self._keep_groups(), self._send(), self._receive())

    async def _open(self) -> None:
        self._channel = await self._layer.new_channel()

    async def _keep_groups(self) -> None:
        while await self._wants_changed.wait():
            self._wants_changed.clear()
            for table_id in self._wanted ^ self._joined:
                if not await self._try(self._toggle(table_id)):
                    await asyncio.sleep(1)
                    self._wants_changed.set()
                    break

    async def _toggle(self, table_id: int) -> None:
        if table_id in self._joined:
            await self._layer.group_discard(_group(table_id), self._channel)
            self._joined.discard(table_id)
        else:
            await self._layer.group_add(_group(table_id), self._channel)
            self._joined.add(table_id)
            # Whatever was published before this moment has been missed.
            self._deliver(table_id, [])

    async def _send(self) -> None:
        while True:
            table_id, logged_events = await self._unsent.get()
            message = {
                "type": "table.events",
                "table": table_id,
                "sender": self._channel,
                "entries": msgspec.json.encode(logged_events).decode(),
            }
            await self._try(self._layer.group_send(_group(table_id), message))

    async def _receive(self) -> None:
        while True:
            message = await self._layer.receive(self._channel)
            if message["sender"] != self._channel:
                try:
                    logged_events = _DECODER.decode(message["entries"])
                except msgspec.DecodeError:
                    logged_events = []
                self._deliver(message["table"], logged_events)

    async def _try(self, call: Awaitable[None]) -> bool:
        try:
            await asyncio.wait_for(call, _PATIENCE_SECONDS)
        except Exception as error:
            if not self._failing:
                logger.warning("The channel layer fails (%r); tables go on, more slowly", error)
            self._failing = True
        else:
            self._failing = False
        return not self._failing
