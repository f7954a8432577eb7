"""Passing stored events between workers, over the channel layer.

A table's events go to its group. When those of several tables are waiting, each worker that has a
socket at any of them gets them in one message instead.

Any message may be lost. That only costs time, as each worker also polls the database. A message
with no events means "this table has changed: read its log".
"""

import asyncio
import logging
import math
import time
from collections import defaultdict
from collections.abc import Awaitable, Callable, Collection
from contextlib import suppress
from typing import Any, TypeAlias

import msgspec
from asgiref.sync import async_to_sync
from channels.layers import get_channel_layer

from game.live.tasks import take_all
from game.tables.events import LoggedEvent

logger = logging.getLogger(__name__)

LAYER_TIMEOUT = 2
MAX_UNSENT_MESSAGES = 10_000
COMMAND_TIMEOUT, COMMAND_RETRY_SECONDS = 0.5, 60
"""A management command waits this long for Redis, and after a failure skips it for a while."""

_Unsent: TypeAlias = tuple[int, list[LoggedEvent], Collection[str]]

_DECODER = msgspec.json.Decoder(list[LoggedEvent])
_command_failed_at = -math.inf


class PubSub:
    """A worker's one channel. It joins the worker's own group, and that of each loaded table."""

    def __init__(self, worker_id: str, on_events: Callable[[int, list[LoggedEvent]], None]) -> None:
        self._layer: Any = get_channel_layer()
        self._worker_id = worker_id
        self._on_events = on_events
        self._channel = ""
        self._membership_changes: asyncio.Queue[tuple[int, bool]] = asyncio.Queue()
        """A table's id, and whether to join or to leave its group."""
        self._unsent: asyncio.Queue[_Unsent] = asyncio.Queue(MAX_UNSENT_MESSAGES)
        self._is_failing = False

    def subscribe(self, table_id: int) -> None:
        self._membership_changes.put_nowait((table_id, True))

    def unsubscribe(self, table_id: int) -> None:
        self._membership_changes.put_nowait((table_id, False))

    def publish(
        self, table_id: int, events: list[LoggedEvent], workers: Collection[str] = ()
    ) -> None:
        """Send events to these workers at least. Name none to reach the table's whole group."""
        with suppress(asyncio.QueueFull):
            self._unsent.put_nowait((table_id, events, workers))

    async def run(self) -> None:
        while not await self._try_layer_call(self._open_channel()):  # noqa: ASYNC110
            await asyncio.sleep(1)
        await asyncio.gather(self._sync_groups(), self._send_messages(), self._receive_messages())

    async def _open_channel(self) -> None:
        self._channel = self._channel or await self._layer.new_channel()
        await self._layer.group_add(_get_worker_group(self._worker_id), self._channel)

    async def _sync_groups(self) -> None:
        wanted: dict[int, bool] = {}
        while True:
            if not (wanted and self._membership_changes.empty()):
                wanted.update(await take_all(self._membership_changes))
            for table_id, is_member in list(wanted.items()):
                if not await self._try_layer_call(self._join_or_leave_group(table_id, is_member)):
                    await asyncio.sleep(1)
                    break
                del wanted[table_id]

    async def _join_or_leave_group(self, table_id: int, is_member: bool) -> None:
        if is_member:
            await self._layer.group_add(_get_table_group(table_id), self._channel)
            # Read the log for whatever was published before we joined.
            self._on_events(table_id, [])
        else:
            await self._layer.group_discard(_get_table_group(table_id), self._channel)

    async def _send_messages(self) -> None:
        while True:
            for group, message in _build_messages(await take_all(self._unsent), self._channel):
                await self._try_layer_call(self._layer.group_send(group, message))

    async def _receive_messages(self) -> None:
        while True:
            message = await self._layer.receive(self._channel)
            if message["sender"] != self._channel:
                for part in message.get("parts", [message]):
                    try:
                        events = _DECODER.decode(part["entries"])
                    except msgspec.DecodeError:
                        events = []
                    self._on_events(part["table"], events)

    async def _try_layer_call(self, call: Awaitable[None]) -> bool:
        """Return whether the call succeeded. Only the first of a run of failures is logged."""
        try:
            async with asyncio.timeout(LAYER_TIMEOUT):
                await call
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
                [(group, message)] = _build_messages([(table_id, [], ())], sender="")
                await get_channel_layer().group_send(group, message)  # type: ignore[union-attr]
        except Exception:
            _command_failed_at = time.monotonic()


def _build_messages(batch: list[_Unsent], sender: str) -> list[tuple[str, dict[str, Any]]]:
    """Return the messages that carry a batch, each with its group."""
    messages, parts_by_worker = [], defaultdict(list)
    for table_id, events, workers in batch:
        part = {"table": table_id, "entries": msgspec.json.encode(events)}
        if workers and len(batch) > 1:
            for worker in workers:
                parts_by_worker[worker].append(part)
        else:
            messages.append((_get_table_group(table_id), part))
    messages += [(_get_worker_group(w), {"parts": parts}) for w, parts in parts_by_worker.items()]
    return [(group, {"type": "table.events", "sender": sender, **body}) for group, body in messages]


def _get_table_group(table_id: int) -> str:
    return f"table.{table_id}"


def _get_worker_group(worker_id: str) -> str:
    return f"worker.{worker_id}"
