"""Back-pressure for daphne, which would queue without end in both directions."""

from functools import partial
from typing import Any

from daphne.server import twisted_loop
from daphne.ws_protocol import WebSocketProtocol

from config.server import admission_queue

_MOST_UNREAD_FRAMES = 32
_MOST_UNSENT_BYTES = 2**20
_LOOK_AGAIN_SECONDS = 0.05


def pace(connection: Any) -> None:
    """Send a new HTTP connection's first data through the turnstile."""

    def hold(data: bytes) -> None:
        del connection.dataReceived
        transport = connection._channel.transport
        transport.pauseProducing()
        admission_queue.enter(twisted_loop, partial(proceed, transport, data))

    def proceed(transport: Any, data: bytes) -> None:
        if transport.connected:
            transport.resumeProducing()
            connection.dataReceived(data)

    connection.dataReceived = hold


class BoundedSocket(WebSocketProtocol):  # type: ignore[misc]
    _is_paused = False

    def onConnect(self, request: Any) -> Any:
        # Teahouse uses neither, and an odd value in either ends in a traceback.
        for name in ("sec-websocket-protocol", "daphne-root-path"):
            request.headers.pop(name, None)
        return super().onConnect(request)

    def onMessage(self, payload: bytes, isBinary: bool) -> None:
        super().onMessage(payload, isBinary)
        if self.application_queue.qsize() > _MOST_UNREAD_FRAMES and not self._is_paused:
            self._is_paused = True
            self.transport.pauseProducing()
            twisted_loop.call_later(_LOOK_AGAIN_SECONDS, self._resume_once_read)

    def sendData(self, *args: Any, **kwargs: Any) -> None:
        super().sendData(*args, **kwargs)
        # Twisted has no public measure of its buffer. A closing frame would only queue behind it.
        if len(self.transport.dataBuffer) + self.transport._tempDataLen > _MOST_UNSENT_BYTES:
            self.dropConnection(abort=True)

    def _resume_once_read(self) -> None:
        if self.state == self.STATE_CLOSED:
            return
        if self.application_queue.empty():
            self._is_paused = False
            self.transport.resumeProducing()
        else:
            twisted_loop.call_later(_LOOK_AGAIN_SECONDS, self._resume_once_read)
