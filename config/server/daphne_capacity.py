"""A limit on daphne's connections where its event loop has one.

On Windows daphne's loop uses `select`, which ends the server at 512 sockets.
"""

import selectors
from typing import Any

from daphne.server import twisted_loop
from django.conf import settings
from django.utils import translation
from twisted.internet.protocol import Protocol

MAX_CONNECTIONS = 460
# With these, a few of the 512 are left for the listener, Redis and the loop itself.
_MAX_REFUSALS = 30
_IDLE_SECONDS = 5


def limit_connections(factory: Any) -> None:
    if not issubclass(selectors.DefaultSelector, selectors.SelectSelector):
        return
    build, refusal = factory.buildProtocol, _refusal()
    transports: set[Any] = set()

    def build_or_refuse(address: Any) -> Any:
        transports.difference_update([each for each in transports if not each.connected])
        if len(transports) >= MAX_CONNECTIONS + _MAX_REFUSALS:
            return None
        protocol: Any = build(address) if len(transports) < MAX_CONNECTIONS else _Refusal(refusal)
        connect = protocol.makeConnection

        def connect_and_count(transport: Any) -> None:
            transports.add(transport)
            connect(transport)

        protocol.makeConnection = connect_and_count
        return protocol

    factory.buildProtocol = build_or_refuse
    # A browser keeps up to six idle connections, which would take players' places.
    factory.timeOut = _IDLE_SECONDS


class _Refusal(Protocol):
    """Answer once the request has come, as closing on unread data would reset the connection."""

    transport: Any

    def __init__(self, response: bytes) -> None:
        self._response = response

    def connectionMade(self) -> None:
        twisted_loop.call_later(_IDLE_SECONDS, self.transport.loseConnection)

    def dataReceived(self, data: bytes) -> None:
        self.transport.write(self._response)
        self.transport.loseConnection()


def _refusal() -> bytes:
    """Return a 503 in every language, as the request is not parsed."""
    lines = []
    for language, _name in settings.LANGUAGES:
        with translation.override(language):
            message = translation.gettext(
                "This server is full, with %(limit)d connections. Please try again in a moment."
            )
        lines.append(message % {"limit": MAX_CONNECTIONS})
    body = "\n".join(lines).encode()
    return (
        b"HTTP/1.1 503 Service Unavailable\r\nContent-Type: text/plain; charset=utf-8\r\n"
        b"Retry-After: 10\r\nConnection: close\r\nContent-Length: %d\r\n\r\n%s" % (len(body), body)
    )
