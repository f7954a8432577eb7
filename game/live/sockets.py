"""What our consumers share: no channel of their own, and sending that never holds anyone up."""

import asyncio
from collections import deque
from contextlib import suppress
from typing import Any

from channels.consumer import get_handler_name
from channels.generic.websocket import AsyncWebsocketConsumer

TOO_SLOW = 4408
_MOST_UNSENT = 256


class Socket(AsyncWebsocketConsumer):
    # No layer has this name, so Channels gives the socket no channel: the process has one for all.
    channel_layer_alias = "none"

    def __init__(self) -> None:
        super().__init__()
        self._unsent: deque[str] = deque()
        self._close_code: int | None = None
        self._writer: asyncio.Task[None] | None = None

    @property
    def is_closing(self) -> bool:
        return self._close_code is not None

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        try:
            await super().__call__(scope, receive, send)
        finally:
            # `disconnect` is skipped when a handler raises or the server cancels the consumer.
            self.release()
            if self._writer:
                self._writer.cancel()

    async def dispatch(self, message: dict[str, Any]) -> None:
        """Channels' own version visits its single database thread for every message."""
        await getattr(self, get_handler_name(message))(message)

    def release(self) -> None:
        """Let go of what the socket holds. Called once, however it ended."""

    def show(self, frame: str) -> None:
        if len(self._unsent) >= _MOST_UNSENT:
            self._unsent.clear()
            self.hang_up(TOO_SLOW)
        elif not self.is_closing:
            self._unsent.append(frame)
            self._wake_writer()

    def hang_up(self, code: int) -> None:
        """Close once all that was shown has been sent."""
        if not self.is_closing:
            self._close_code = code
            self._wake_writer()

    def _wake_writer(self) -> None:
        if self._writer is None or self._writer.done():
            self._writer = asyncio.create_task(self._write())

    async def _write(self) -> None:
        # Each server has its own exception for a peer that has gone; all then send a disconnect.
        with suppress(Exception):
            while self._unsent:
                await self.send(self._unsent.popleft())
            if self._close_code is not None:
                await self.close(self._close_code)
