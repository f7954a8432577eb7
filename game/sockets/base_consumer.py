"""The base class of the site's WebSocket consumers.

It is Channels' `AsyncWebsocketConsumer`, with three differences:

- A socket has no channel of its own. Its worker has one for all (`game.live.pubsub`).
- `send_soon` queues a frame and returns, so a client that reads slowly delays no other.
- `__call__` replaces Channels' loop, which costs a task and a trip to a thread for every frame.
  This is the only code that relies on Channels' internals, and it needs only `base_send`.
"""

import asyncio
import math
import time
from collections.abc import Mapping
from typing import Any, ClassVar

from channels.generic.websocket import AsyncWebsocketConsumer
from django.http import HttpRequest
from django.utils import translation

from accounts.exceptions import Denied
from game.localization import to_denied
from game.rules.refusal import Refusal
from game.sockets import frames, handshake
from game.sockets.writer import get_writer

CLOSE_TOO_SLOW = 4408
CLOSE_FLOODING = 4429
MAX_UNSENT_FRAMES = 256
_BURST_SECONDS = 0.02
"""Longer than one tick of the clock on Windows."""

OPEN_SOCKETS: set["BaseConsumer"] = set()


class BaseConsumer(AsyncWebsocketConsumer):
    """Checks the handshake, limits incoming frames, and turns exceptions into error frames.

    Subclasses implement `on_connect`, `on_frame` and `on_disconnect`.
    """

    checks_origin: ClassVar[bool] = True
    """Only a socket that ignores the login cookie may turn this off."""
    refusal_statuses: ClassVar[Mapping[str, int]] = {}
    """The HTTP status for each `Refusal.code` that can close the socket. The default is 503."""

    def __init__(self) -> None:
        super().__init__()
        self.language = ""
        self.idle_since = math.inf
        """When the last message was finished with, or infinity while one is being handled."""
        self._limiter = frames.FrameLimiter()
        self._unsent: list[str] = []
        self._close_code: int | None = None
        self._is_flushing = False

    async def on_connect(self, request: HttpRequest) -> None:
        """Set up the accepted socket. Raising Denied or Refusal sends an error and closes it."""

    async def on_frame(self, text: str) -> None:
        """Handle one frame. Raising Denied or Refusal sends an error, and the socket stays open."""

    def on_disconnect(self) -> None:
        """Release what the socket holds. Unlike Channels' `disconnect`, this always runs."""

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        self.scope, self.base_send, self._writer = scope, send, get_writer()
        OPEN_SOCKETS.add(self)
        try:
            while (message := await receive())["type"] != "websocket.disconnect":
                idle_seconds, self.idle_since = time.monotonic() - self.idle_since, math.inf
                if 0 <= idle_seconds < _BURST_SECONDS:
                    # Let other sockets run between frames that arrived together.
                    await asyncio.sleep(0)
                if message["type"] == "websocket.connect":
                    await self.connect()
                else:
                    await self.receive(message.get("text"), message.get("bytes"))
                self.idle_since = time.monotonic()
        finally:
            OPEN_SOCKETS.discard(self)
            self.on_disconnect()

    async def connect(self) -> None:
        try:
            request = handshake.build_request(self.scope)
        except handshake.BadHandshake:
            return await self.close()
        if self.checks_origin and handshake.is_cross_site(request):
            return await self.close()
        self.language = translation.get_language_from_request(request)
        # A browser cannot read why a handshake failed, so any other error is sent as a frame.
        await self.accept()
        try:
            await self.on_connect(request)
        except (Denied, Refusal) as error:
            self.reject(error)

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        if self.is_closing:
            return
        try:
            await self.on_frame(self._limiter.validate(text_data))
        except (Denied, Refusal) as error:
            self.send_error(error)
            if self._limiter.is_flooded:
                self.close_soon(CLOSE_FLOODING)

    @property
    def is_closing(self) -> bool:
        return self._close_code is not None

    def send_soon(self, text: str) -> None:
        """Queue a frame. Close the socket instead if its client is too far behind in reading."""
        if len(self._unsent) >= MAX_UNSENT_FRAMES:
            self._unsent.clear()
            self.close_soon(CLOSE_TOO_SLOW)
        elif self._close_code is None:
            self._unsent.append(text)
            self._start_writer()

    def close_soon(self, code: int) -> None:
        """Close the socket once the queued frames have been sent."""
        if not self.is_closing:
            self._close_code = code
            self._start_writer()

    def send_error(self, error: Denied | Refusal) -> None:
        denied = self.translate_error(error)
        self.send_soon(frames.encode(frames.Error(denied.code, denied.message)))

    def reject(self, error: Denied | Refusal) -> None:
        """Send the error, then close the socket with 4000 plus the error's HTTP status."""
        denied = self.translate_error(error)
        self.send_error(denied)
        self.close_soon(4000 + denied.status)

    def translate_error(self, error: Denied | Refusal) -> Denied:
        """Return the error in this socket's language."""
        if isinstance(error, Denied):
            return error
        with translation.override(self.language):
            return to_denied(error, self.refusal_statuses.get(error.code, 503))

    def _start_writer(self) -> None:
        if not self._is_flushing:
            self._is_flushing = True
            self._writer.add(self._flush)

    async def _flush(self) -> None:
        try:
            while self._unsent:
                message: Any = {"type": "websocket.send", "text": self._unsent.pop(0)}
                await self.base_send(message)
            if self._close_code is not None:
                await self.close(self._close_code)
        except Exception:
            # daphne and uvicorn raise different errors once the client has gone.
            self._unsent.clear()
        self._is_flushing = False
