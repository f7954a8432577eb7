"""Running uvicorn, with the back-pressure and graceful shutdown that it lacks.

No other module may import uvicorn. What this one uses of its internals is named in
`tests/config/test_library_internals.py`. The protocol classes override only asyncio's methods.
"""

import asyncio
import socket
from functools import partial
from typing import Any

import uvicorn
from uvicorn.protocols.http.h11_impl import H11Protocol
from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol

from config.asgi import application
from config.ops.draining import drain
from config.server import admission_queue
from config.server.listener import (
    BACKLOG,
    MAX_UNSENT_BYTES,
    PING_INTERVAL,
    PING_TIMEOUT,
    USER_SOCKET_PATH,
    USER_SOCKET_PING_INTERVAL,
)


def run_uvicorn(listener: socket.socket) -> None:
    config = uvicorn.Config(
        application,
        http=QueuedHTTPProtocol,
        ws=SlowReaderDroppingWebSocket,
        ws_ping_interval=PING_INTERVAL,
        ws_ping_timeout=PING_TIMEOUT,
        ws_max_size=2**20,
        ws_per_message_deflate=False,
        backlog=BACKLOG,
        proxy_headers=False,
        log_config=None,
        timeout_graceful_shutdown=3,
    )
    DrainingServer(config).run([listener])


class DrainingServer(uvicorn.Server):
    """A uvicorn server that drains on a signal, instead of closing sockets in mid-command."""

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        await drain.run(self._stop_accepting)
        await super().shutdown(sockets)

    def _stop_accepting(self) -> None:
        for server in self.servers:
            server.close()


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
        if not self._tcp_transport.is_closing():
            self._tcp_transport.resume_reading()
            self.data_received(data)


class SlowReaderDroppingWebSocket(WebSocketsSansIOProtocol):
    """A WebSocket that drops a client that does not read. uvicorn would queue pongs without end."""

    def connection_made(self, transport: Any) -> None:
        super().connection_made(transport)
        self._tcp_transport = transport
        transport.set_write_buffer_limits(MAX_UNSENT_BYTES)

    def handle_connect(self, event: Any) -> None:
        if event.path.partition("?")[0] == USER_SOCKET_PATH:
            self.ping_interval = USER_SOCKET_PING_INTERVAL
        super().handle_connect(event)

    def pause_writing(self) -> None:
        # Not at once: frames that were read already would be answered on a closed socket.
        asyncio.get_running_loop().call_soon(self._tcp_transport.abort)
