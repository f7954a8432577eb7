"""daphne, with the heartbeat, body limit and lifespan that it lacks."""

import math
import os
import socket
from typing import Any

from autobahn.websocket import protocol as autobahn_protocol
from daphne.http_protocol import WebRequest
from daphne.server import twisted_loop

from config.http.body_limit import most_bytes
from config.routing import start_up
from config.server.daphne_capacity import limit_connections
from config.server.daphne_ending import DrainingServer
from config.server.daphne_pressure import BoundedSocket, pace
from config.server.listener import BACKLOG
from game.live.runtime import stop_runtime


class _BoundedRequest(WebRequest):  # type: ignore[misc]
    """Twisted spools a whole body to disk before the application can refuse it."""

    def __init__(self, *args: Any) -> None:
        # Twisted would parse each form before Django does: on the event loop, in many copies.
        super().__init__(*args, parsePOSTFormSubmission=False)

    def handleContentChunk(self, data: bytes) -> None:
        # Twisted sets `path` only once the body is in.
        path = self.channel._path.partition(b"?")[0].decode("latin-1")
        if self.content.tell() <= most_bytes(path):
            super().handleContentChunk(data)

    def handle_exception(self, exception: BaseException) -> None:
        """Cut off a response that has started, so that the client knows it to be incomplete.

        daphne would start a second one, fail, and never clean up after any connection again.
        """
        try:
            super().handle_exception(exception)
        except ValueError:
            self.transport.abortConnection()


class _PacedServer(DrainingServer):
    def listen_success(self, port: Any) -> None:
        """Twisted takes ever more of a crowd at once, and moves would wait meanwhile."""
        accept = port.doRead

        def accept_one() -> None:
            port.numberAccepts = 1
            accept()

        port.doRead = accept_one
        super().listen_success(port)


def run_daphne(application: Any, listener: socket.socket, ping: int, pong: int) -> None:
    def ready() -> None:
        # daphne's own ping waits for silence in both directions, which a busy table never has.
        server.ws_factory.setProtocolOptions(
            autoPingInterval=ping, autoPingTimeout=pong, autoPingRestartOnAnyTraffic=False
        )
        server.ws_factory.protocol = BoundedSocket
        build_protocol = server.http_factory.buildProtocol

        def build_bounded_protocol(address: Any) -> Any:
            protocol = build_protocol(address)
            protocol.requestFactory = _BoundedRequest
            pace(protocol)
            return protocol

        server.http_factory.buildProtocol = build_bounded_protocol
        limit_connections(server.http_factory)
        twisted_loop.call_soon(start_up)

    server = _PacedServer(
        application,
        endpoints=[_endpoint(listener)],
        ping_interval=math.inf,
        websocket_timeout=-1,
        ready_callable=ready,
    )
    # autobahn pretty-prints its options for each socket, for a debug line that nobody reads.
    autobahn_protocol.pformat = str  # type: ignore[attr-defined, assignment]
    server.run()
    twisted_loop.run_until_complete(stop_runtime())


def _endpoint(listener: socket.socket) -> str:
    if os.name != "nt":
        return f"fd:fileno={listener.detach()}"
    # Twisted cannot adopt a socket on Windows.
    host, port = listener.getsockname()
    listener.close()
    return f"tcp:port={port}:interface={host}:backlog={BACKLOG}"
