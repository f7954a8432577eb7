"""Running daphne, with the back-pressure, limits, heartbeat and graceful shutdown that it lacks.

No other module may import daphne, Twisted or autobahn. What this one uses of their internals is
named in `tests/config/test_library_internals.py`.
"""

import asyncio
import math
import os
import selectors
import signal
import socket
from contextlib import suppress
from functools import cache, partial
from typing import Any

from autobahn.websocket import protocol as autobahn_protocol
from daphne.http_protocol import WebRequest
from daphne.server import Server
from daphne.ws_protocol import WebSocketProtocol
from django.conf import settings
from django.utils import translation
from twisted.internet import reactor
from twisted.web.http import HTTPChannel

from config.asgi import application
from config.http.body_limit import PHOTO_FORM_PATHS, get_max_body_bytes
from config.ops.draining import CLOSE_SOCKETS_TIMEOUT, drain
from config.routing import start_background_tasks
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
from game.live.runtime import stop_runtime

_MAX_UNREAD_FRAMES = 32
_RESUME_POLL_INTERVAL = 0.05

# On Windows the event loop uses `select`, which crashes the server at 512 sockets. The first two
# leave a few of those for the listener, Redis and the loop itself.
_SELECT_MAX_CONNECTIONS = 460
_SELECT_MAX_REFUSED_CONNECTIONS = 30
_SELECT_IDLE_TIMEOUT = 5


def run_daphne(listener: socket.socket) -> None:
    # autobahn pretty-prints its options for each socket, even when debug logging is off.
    autobahn_protocol.pformat = str  # type: ignore[attr-defined, assignment]
    DrainingServer(listener).run()
    asyncio.get_event_loop().run_until_complete(stop_runtime())


class DrainingServer(Server):  # type: ignore[misc]
    """A daphne server that drains on a signal, instead of dropping every socket."""

    def __init__(self, listener: socket.socket) -> None:
        self._dispatcher_line = listener if is_from_dispatcher(listener) else None
        super().__init__(
            application,
            # daphne insists on an endpoint, even where the dispatcher listens for us.
            endpoints=[None if self._dispatcher_line else _build_endpoint(listener)],
            signal_handlers=False,
            ping_interval=math.inf,
            websocket_timeout=-1,
            ready_callable=self._configure,
        )
        self.endpoints: list[str] = list(filter(None, self.endpoints))
        self._stop_requested = asyncio.Event()

    def listen_success(self, port: Any) -> None:
        """Accept one connection in each iteration of the loop, so that a burst delays no move."""
        self._stop_accepting, accept = port.stopListening, port.doRead

        def accept_one() -> None:
            port.numberAccepts = 1
            accept()

        port.doRead = accept_one
        super().listen_success(port)

    def _configure(self) -> None:
        self.ws_factory.protocol = BackPressureWebSocket
        # daphne's own ping waits for silence in both directions, which a busy table never has.
        self.ws_factory.setProtocolOptions(
            autoPingInterval=PING_INTERVAL,
            autoPingTimeout=PING_TIMEOUT,
            autoPingRestartOnAnyTraffic=False,
        )
        self.http_factory.protocol = QueuedHTTPChannel
        if issubclass(selectors.DefaultSelector, selectors.SelectSelector):
            self.http_factory.protocol = ConnectionLimitHTTPChannel
            # A browser keeps up to six idle connections, which would take players' places.
            self.http_factory.timeOut = _SELECT_IDLE_TIMEOUT
        loop = asyncio.get_event_loop()
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: loop.call_soon_threadsafe(self._stop_requested.set))
        self._shutdown_task = loop.create_task(self._serve_until_signal())

    def _adopt(self, connection: socket.socket) -> None:
        with connection, suppress(OSError):  # Twisted takes a copy, unless the client has gone.
            reactor.adoptStreamConnection(connection.fileno(), connection.family, self.http_factory)

    async def _serve_until_signal(self) -> None:
        start_background_tasks("daphne")
        if self._dispatcher_line:
            self._stop_accepting = Handover(self._dispatcher_line, self._adopt).close
        await self._stop_requested.wait()
        try:
            await drain.run(self._stop_accepting)
        finally:
            self.stop()


def _build_endpoint(listener: socket.socket) -> str:
    if os.name != "nt":
        return f"fd:fileno={listener.detach()}"
    # Twisted cannot adopt a socket on Windows.
    host, port = listener.getsockname()
    listener.close()
    return f"tcp:port={port}:interface={host}:backlog={BACKLOG}"


class QueuedHTTPChannel(HTTPChannel):
    """An HTTP connection whose first data waits in the admission queue."""

    requestFactory: Any
    transport: Any
    _is_new = True

    def connectionMade(self) -> None:
        self.requestFactory = SizeLimitedRequest
        super().connectionMade()  # type: ignore[no-untyped-call]

    def dataReceived(self, data: bytes) -> None:
        if self._is_new:
            self._is_new = False
            self.transport.pauseProducing()
            admission_queue.enqueue(partial(self._admit, data))
        else:
            super().dataReceived(data)  # type: ignore[no-untyped-call]

    def _admit(self, data: bytes) -> None:
        if self.transport.connected:
            self.transport.resumeProducing()
            self.dataReceived(data)


class ConnectionLimitHTTPChannel(QueuedHTTPChannel):
    """An HTTP connection that answers 503 if `select` is near its limit."""

    _open_transports: set[Any] = set()

    def connectionMade(self) -> None:
        super().connectionMade()
        transports = self._open_transports
        transports.difference_update([each for each in transports if not each.connected])
        self._is_refused = len(transports) >= _SELECT_MAX_CONNECTIONS
        if len(transports) >= _SELECT_MAX_CONNECTIONS + _SELECT_MAX_REFUSED_CONNECTIONS:
            self.transport.abortConnection()
        else:
            transports.add(self.transport)

    def dataReceived(self, data: bytes) -> None:
        # Answer only after the request: closing with unread data would reset the connection.
        if self._is_refused:
            self.transport.write(_build_server_full_response())
            self.transport.loseConnection()
        else:
            super().dataReceived(data)


@cache
def _build_server_full_response() -> bytes:
    """Return a 503 with its message in every language, since the request is not parsed."""
    lines = []
    for language, _name in settings.LANGUAGES:
        with translation.override(language):
            message = translation.gettext(
                "This server is full, with %(limit)d connections. Please try again in a moment."
            )
        lines.append(message % {"limit": _SELECT_MAX_CONNECTIONS})
    body = "\n".join(lines).encode()
    return (
        b"HTTP/1.1 503 Service Unavailable\r\nContent-Type: text/plain; charset=utf-8\r\n"
        b"Retry-After: 10\r\nConnection: close\r\nContent-Length: %d\r\n\r\n%s" % (len(body), body)
    )


class SizeLimitedRequest(WebRequest):  # type: ignore[misc]
    """A request whose body is spooled only until it exceeds the largest limit of any path.

    Twisted would spool all of it to disk before the application could refuse it.
    """

    def __init__(self, *args: Any) -> None:
        # Twisted would parse each form before Django does, on the event loop and in many copies.
        super().__init__(*args, parsePOSTFormSubmission=False)

    def handleContentChunk(self, data: bytes) -> None:
        if self.content.tell() <= get_max_body_bytes(PHOTO_FORM_PATHS[0]):
            super().handleContentChunk(data)

    def handle_exception(self, exception: BaseException) -> None:
        """Abort a response that has started, so that the client knows it to be incomplete.

        daphne would start a second one, fail, and never clean up after any connection again.
        """
        try:
            super().handle_exception(exception)
        except ValueError:
            self.transport.abortConnection()


class BackPressureWebSocket(WebSocketProtocol):  # type: ignore[misc]
    """A WebSocket that pauses a client that floods, and drops one that does not read."""

    _is_reading_paused = False
    _bytes_sent_when_buffer_filled: int | None = None

    def onConnect(self, request: Any) -> Any:
        # Teahouse uses neither header, and a malformed one makes daphne log a traceback.
        for name in ("sec-websocket-protocol", "daphne-root-path"):
            request.headers.pop(name, None)
        if request.path == USER_SOCKET_PATH:
            self.autoPingInterval = USER_SOCKET_PING_INTERVAL
        # Replace the HTTP connection as the producer, to be told when the send buffer is full.
        self.unregisterProducer()
        self.registerProducer(self, streaming=True)
        return super().onConnect(request)

    def onMessage(self, payload: bytes, isBinary: bool) -> None:
        super().onMessage(payload, isBinary)
        if self.application_queue.qsize() > _MAX_UNREAD_FRAMES and not self._is_reading_paused:
            self._is_reading_paused = True
            self.transport.pauseProducing()
            self._resume_reading_when_caught_up()

    def _resume_reading_when_caught_up(self) -> None:
        if self.application_queue.empty():
            self._is_reading_paused = False
            self.transport.resumeProducing()
        elif self.transport.connected:
            loop = asyncio.get_running_loop()
            loop.call_later(_RESUME_POLL_INTERVAL, self._resume_reading_when_caught_up)

    def pauseProducing(self) -> None:
        """Drop a client that is far behind. Twisted calls this on each write to a full buffer."""
        bytes_sent = self.trafficStats.outgoingOctetsWireLevel
        if self._bytes_sent_when_buffer_filled is None:
            self._bytes_sent_when_buffer_filled = bytes_sent
        elif bytes_sent - self._bytes_sent_when_buffer_filled > MAX_UNSENT_BYTES:
            self.dropConnection(abort=True)  # A close frame would only queue behind the rest.

    def resumeProducing(self) -> None:
        self._bytes_sent_when_buffer_filled = None

    stopProducing = resumeProducing

    def sendClose(self, code: int | None = None, reason: str | None = None) -> None:
        if drain.has_begun:
            # autobahn would reset the connection after 1 s, and a slow client would lose frames.
            self.closeHandshakeTimeout = CLOSE_SOCKETS_TIMEOUT
        super().sendClose(code, reason)
