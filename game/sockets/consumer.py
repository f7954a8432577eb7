"""What our consumers share: no channel of their own, and sending that never holds anyone up."""

import asyncio
import math
import time
from contextlib import suppress
from typing import Any

from channels.consumer import get_handler_name
from channels.exceptions import StopConsumer
from channels.generic.websocket import AsyncWebsocketConsumer

from game.live import metrics
from game.sockets.handshake import BadHandshake

TOO_SLOW = 4408
FLOODING = 4429
_MOST_UNSENT = 256

OPEN_SOCKETS: set["BaseConsumer"] = set()


class BaseConsumer(AsyncWebsocketConsumer):
    def __init__(self) -> None:
        super().__init__()
        self.idle_since = math.inf
        self._unsent: list[str] = []
        self._close_code: int | None = None
        self._writer: asyncio.Task[None] | None = None

    @property
    def is_closing(self) -> bool:
        return self._close_code is not None

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        """Channels' own loop makes a task and visits its database thread for every message.

        It also gives each socket a channel, where the hub has one for the whole process.
        """
        self.scope, self.base_send = scope, send
        OPEN_SOCKETS.add(self)
        try:
            while True:
                message = await receive()
                self.idle_since = math.inf
                await getattr(self, get_handler_name(message))(message)
                self.idle_since = time.monotonic()
        except StopConsumer:
            pass
        finally:
            OPEN_SOCKETS.discard(self)
            metrics.sockets["closed"] += 1
            # `disconnect` is skipped when a handler raises or the server cancels the consumer.
            self.release()
            if self._writer:
                self._writer.cancel()

    async def websocket_connect(self, message: Any) -> None:
        try:
            await super().websocket_connect(message)
        except BadHandshake:
            await self.close()

    def release(self) -> None:
        """Let go of what the socket holds. Called once, however it ended."""

    def show(self, frame: str) -> None:
        if len(self._unsent) >= _MOST_UNSENT:
            self._unsent.clear()
            self.close_soon(TOO_SLOW)
        elif not self.is_closing:
            self._unsent.append(frame)
            self._wake_writer()

    def close_soon(self, code: int) -> None:
        """Close once all that was shown has been sent."""
        if not self.is_closing:
            self._close_code = code
            self._wake_writer()

    def _wake_writer(self) -> None:
        if self._writer is None:
            self._writer = asyncio.create_task(self._write())

    async def _write(self) -> None:
        # Each server has its own exception for a peer that has gone; all then send a disconnect.
        with suppress(Exception):
            while self._unsent:
                await self.send(self._unsent.pop(0))
            if self._close_code is not None:
                await self.close(self._close_code)
        self._writer = None
