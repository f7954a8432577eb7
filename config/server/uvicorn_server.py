"""Back-pressure for uvicorn, against a crowd and against a client that does not read."""

import asyncio
from functools import partial

from uvicorn.protocols.http.h11_impl import H11Protocol
from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol

from config.server import admission_queue

_MOST_UNSENT_BYTES = 2**20


class PacedConnection(H11Protocol):
    _is_new = True

    def data_received(self, data: bytes) -> None:
        if self._is_new:
            self._is_new = False
            self.transport.pause_reading()
            admission_queue.enter(self.loop, partial(self._proceed, data))
        else:
            super().data_received(data)

    def _proceed(self, data: bytes) -> None:
        if not self.transport.is_closing():
            self.transport.resume_reading()
            super().data_received(data)


class BoundedSocket(WebSocketsSansIOProtocol):
    """uvicorn holds back our frames from a client that does not read, but not its own pongs."""

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        super().connection_made(transport)
        self.transport.set_write_buffer_limits(_MOST_UNSENT_BYTES)

    def pause_writing(self) -> None:
        # Not at once, as frames that have been read already would be answered on a closed socket.
        self.loop.call_soon(self.transport.abort)
