"""Passing stored events between workers, over the channel layer.

Any message may be lost. That only costs time, as each worker also polls the database. A message
with no events means "this table has changed: read its log".
"""

import asyncio
import logging
import math
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any

import msgspec
from asgiref.sync import async_to_sync
from channels.layers import get_channel_layer

from game.tables.events import LoggedEvent

logger = logging.getLogger(__name__)

LAYER_TIMEOUT = 2
MAX_UNSENT_MESSAGES = 10_000
COMMAND_TIMEOUT, COMMAND_RETRY_SECONDS = 0.5, 60
"""A management command waits this long for Redis, and after a failure skips it for a while."""

_DECODER = msgspec.json.Decoder(list[LoggedEvent])
_command_failed_at = -math.inf


class PubSub:
    """A worker's one channel, which joins the group of each table that the worker has loaded."""

    def __init__(self, on_events: Callable[[int, list[LoggedEvent]], None]) -> None:
        self._layer: Any = get_channel_layer()
        self._on_events = on_events
        self._channel = ""
        self._wanted_tables: set[int] = set()
        self._joined_tables: set[int] = set()
        self._wanted_changed = asyncio.Event()
        self._unsent: asyncio.Queue[tuple[int, list[LoggedEvent]]]
        self._unsent = asyncio.Queue(MAX_UNSENT_MESSAGES)
        self._is_failing = False

    def subscribe(self, table_id: int) -> None:
        self._wanted_tables.add(table_id)
        self._wanted_changed.set()

    def unsubscribe(self, table_id: int) -> None:
        self._wanted_tables.discard(table_id)
        self._wanted_changed.set()

    def publish(self, table_id: int, events: list[LoggedEvent]) -> None:
        with suppress(asyncio.QueueFull):
            self._unsent.put_nowait((table_id, events))

    async def run(self) -> None:
        while not await self._try_layer_call(self._open_channel()):  # noqa: ASYNC110
            await asyncio.sleep(1)
        await asyncio.gather(self._sync_groups(), self._send_messages(), self._receive_messages())

    async def _open_channel(self) -> None:
        self._channel = await self._layer.new_channel()

    async def _sync_groups(self) -> None:
        while await self._wanted_changed.wait():
            self._wanted_changed.clear()
            for table_id in self._wanted_tables ^ self._joined_tables:
                if not await self._try_layer_call(self._join_or_leave_group(table_id)):
                    await asyncio.sleep(1)
                    self._wanted_changed.set()
                    break

    async def _join_or_leave_group(self, table_id: int) -> None:
        if table_id in self._joined_tables:
            await self._layer.group_discard(_get_group_name(table_id), self._channel)
            self._joined_tables.discard(table_id)
        else:
            await self._layer.group_add(_get_group_name(table_id), self._channel)
            self._joined_tables.add(table_id)
            # Read the log for whatever was published before we joined.
            self._on_events(table_id, [])

    async def _send_messages(self) -> None:
        while True:
            table_id, events = await self._unsent.get()
            await self._try_layer_call(_send_to_group(self._layer, table_id, events, self._channel))

    async def _receive_messages(self) -> None:
        while True:
            message = await self._layer.receive(self._channel)
            if message["sender"] != self._channel:
                try:
                    events = _DECODER.decode(message["entries"])
                except msgspec.DecodeError:
                    events = []
                self._on_events(message["table"], events)

    async def _try_layer_call(self, call: Awaitable[None]) -> bool:
        """Return whether the call succeeded. Only the first of a run of failures is logged."""
        try:
            await asyncio.wait_for(call, LAYER_TIMEOUT)
        except Exception as error:
            if not self._is_failing:
                logger.warning("The channel layer fails (%r); tables go on, more slowly", error)
            self._is_failing = True
        else:
            self._is_failing = False
        return not self._is_failing


@async_to_sync
async def publish_from_command(table_id: int) -> None:
    """Tell the workers that a table has changed, from a process that is not a worker."""
    global _command_failed_at
    if time.monotonic() - _command_failed_at > COMMAND_RETRY_SECONDS:
        try:
            async with asyncio.timeout(COMMAND_TIMEOUT):
                await _send_to_group(get_channel_layer(), table_id, [], sender="")
        except Exception:
            _command_failed_at = time.monotonic()


async def _send_to_group(layer: Any, table_id: int, events: list[LoggedEvent], sender: str) -> None:
    encoded = msgspec.json.encode(events).decode()
    message = {"type": "table.events", "table": table_id, "sender": sender, "entries": encoded}
    await layer.group_send(_get_group_name(table_id), message)


def _get_group_name(table_id: int) -> str:
    return f"table.{table_id}"
