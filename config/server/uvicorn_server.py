"""Running uvicorn, with the back-pressure and graceful shutdown that it lacks.

No other module may import uvicorn. What this one uses of its internals is named in
`tests/config/test_library_internals.py`.
"""

import asyncio
import math
import re
import socket
from contextlib import suppress
from functools import partial
from typing import Any

import uvicorn
from uvicorn.protocols.http.h11_impl import H11Protocol
from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol

from config.asgi import application
from config.ops.draining import drain
from config.ops.gc_tuning import collector
from config.server import admission_queue
from config.server.handover import Handover, is_from_dispatcher
from config.server.listener import (
    BACKLOG,
    MAX_UNSENT_BYTES,
    PING_INTERVAL,
    PING_TIMEOUT,
    USER_SOCKET_PATH,
    USER_SOCKET_PING_INTERVAL,
)
from game.live.runtime import get_runtime

_SOCKET_HANDSHAKE = re.compile(rb"GET /ws/.*\r\n(?i:upgrade: websocket)\r\n", re.DOTALL)
_PING_TICK = 0.2
"""Pings go out together, this often, which costs far less than waking for each."""
_ALWAYS_WRITABLE = asyncio.Event()
_ALWAYS_WRITABLE.set()


def run_uvicorn(listener: socket.socket) -> None:
    config = uvicorn.Config(
        application,
        http=QueuedHTTPProtocol,
        ws=LeanWebSocket,
        ws_ping_interval=PING_INTERVAL,
        ws_ping_timeout=PING_TIMEOUT,
        ws_max_size=2**20,
        ws_per_message_deflate=False,
        backlog=BACKLOG,
        proxy_headers=False,
        log_config=None,
        timeout_graceful_shutdown=3,
    )
    collector.sockets_leave_cycles = False
    DrainingServer(config).run([listener])


class DrainingServer(uvicorn.Server):
    """A uvicorn server that drains on a signal, instead of closing sockets in mid-command."""

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        [listener] = sockets or []
        await super().startup([] if is_from_dispatcher(listener) else sockets)
        self._acceptors: list[Any] = self.servers or [Handover(listener, self._adopt)]

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        await drain.run(self._stop_accepting)
        await super().shutdown(sockets)

    def _stop_accepting(self) -> None:
        for acceptor in self._acceptors:
            acceptor.close()

    def _adopt(self, connection: socket.socket) -> None:
        async def connect() -> None:
            create = partial(QueuedHTTPProtocol, self.config, self.server_state, {})
            with suppress(OSError):  # The client has gone.
                await asyncio.get_running_loop().connect_accepted_socket(create, connection)

        get_runtime().tasks.start(connect())


class QueuedHTTPProtocol(H11Protocol):
    """An HTTP connection whose first data waits in the admission queue."""

    def connection_made(self, transport: Any) -> None:
        super().connection_made(transport)
        self._tcp_transport, self._is_new = transport, True

    def data_received(self, data: bytes) -> None:
        if self._is_new:
            self._is_new = False
            self._tcp_transport.pause_reading()
            admission_queue.enqueue(partial(self._admit, data))
        else:
            super().data_received(data)

    def _admit(self, data: bytes) -> None:
        if self._tcp_transport.is_closing():
            return
        self._tcp_transport.resume_reading()
        protocol: asyncio.Protocol = self
        if _SOCKET_HANDSHAKE.match(data) and data.endswith(b"\r\n\r\n"):
            # uvicorn would parse it here, and then again in the WebSocket.
            self.connections.discard(self)
            protocol = LeanWebSocket(self.config, self.server_state, {})
            protocol.connection_made(self._tcp_transport)
            self._tcp_transport.set_protocol(protocol)
        protocol.data_received(data)


class LeanWebSocket(WebSocketsSansIOProtocol):
    """A WebSocket that costs less than uvicorn's own, and drops a client that does not read.

    It pings only a silent client, keeps no handshake, and leaves no reference cycle behind.
    """

    _heard_at = -math.inf

    def connection_made(self, transport: Any) -> None:
        super().connection_made(transport)
        self.queue, self.writable = _Inbox(), _ALWAYS_WRITABLE  # type: ignore[assignment]
        transport.set_write_buffer_limits(MAX_UNSENT_BYTES)

    def connection_lost(self, exc: Exception | None) -> None:
        super().connection_lost(exc)
        self.conn.parser.close()

    def handle_connect(self, event: Any) -> None:
        if event.path.partition("?")[0] == USER_SOCKET_PATH:
            self.ping_interval = USER_SOCKET_PING_INTERVAL
        super().handle_connect(event)
        if scope := getattr(self, "scope", None):  # A refused handshake has none.
            # ASGI wants the names in lower case, which uvicorn leaves to its HTTP parser.
            scope["headers"] = [(name.lower(), value) for name, value in scope["headers"]]

    def start_keepalive(self) -> None:
        self.request.headers.clear()  # The parser holds on to the request.
        del self.request, self.response
        super().start_keepalive()

    def handle_text(self, event: Any) -> None:
        self._heard_at = self.loop.time()
        super().handle_text(event)

    def schedule_ping(self) -> None:
        self._ping_if_silent_since(self.loop.time())

    def _ping_if_silent_since(self, moment: float) -> None:
        assert self.ping_interval
        due_at = moment + self.ping_interval
        self.ping_timer = self.loop.call_at(due_at - due_at % _PING_TICK, self._ping, moment)

    def _ping(self, silent_since: float) -> None:
        if self._heard_at > silent_since:
            self._ping_if_silent_since(self._heard_at)
        else:
            self.send_keepalive_ping()

    def pause_writing(self) -> None:
        # uvicorn would queue pongs without end. Not at once: frames that were read already would
        # be answered on a closed socket.
        self.loop.call_soon(self.transport.abort)


class _Inbox:
    """The part of `asyncio.Queue` that a WebSocket uses, for one reader. It is 3 KiB smaller."""

    __slots__ = ("_arrival", "_messages")

    def __init__(self) -> None:
        self._messages: list[Any] = []
        self._arrival: asyncio.Future[None] | None = None

    def empty(self) -> bool:
        return not self._messages

    def put_nowait(self, message: Any) -> None:
        self._messages.append(message)
        if self._arrival and not self._arrival.done():
            self._arrival.set_result(None)

    async def get(self) -> Any:
        if not self._messages:
            self._arrival = asyncio.get_running_loop().create_future()
            await self._arrival
        return self._messages.pop(0)
