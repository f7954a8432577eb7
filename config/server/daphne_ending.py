"""Draining daphne, which would by itself drop every socket on a signal."""

import asyncio
import signal
from typing import Any

from daphne.server import Server, twisted_loop

from config.ops.draining import SOCKETS_SECONDS, drain


class DrainingServer(Server):  # type: ignore[misc]
    def run(self) -> None:
        self._ports: list[Any] = []
        self._asked_to_end = asyncio.Event()
        self._ending = twisted_loop.create_task(self._end_when_asked())
        self.signal_handlers = False
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, self._on_signal)
        super().run()

    def listen_success(self, port: Any) -> None:
        self._ports.append(port)
        super().listen_success(port)

    def _on_signal(self, *_: object) -> None:
        twisted_loop.call_soon_threadsafe(self._asked_to_end.set)

    async def _end_when_asked(self) -> None:
        await self._asked_to_end.wait()
        try:
            await drain.run(self._stop_accepting)
        finally:
            self.stop()

    def _stop_accepting(self) -> None:
        for port in self._ports:
            port.stopListening()
        # autobahn resets a connection 1 s after closing it, and a slow client loses what is unread.
        for protocol in self.connections:
            protocol.closeHandshakeTimeout = SOCKETS_SECONDS
