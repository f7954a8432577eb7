"""A loopback proxy that is as slow as a phone's line, and counts what crosses it.

Unlike Chromium's own throttling, it also charges a round trip for each new connection.
"""

import re
import socket
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from queue import SimpleQueue

_PACKET_BYTES = 1460
_REQUEST_LINE = re.compile(rb"^[A-Z]+ (/\S*) HTTP/1\.1\r\n")


class _Direction:
    """One direction of the line, whose bandwidth all connections share."""

    def __init__(self, bits_per_second: float, delay: float) -> None:
        self._seconds_per_byte, self._delay = 8 / bits_per_second, delay
        self._lock = threading.Lock()
        self._free_at = 0.0
        self.total_bytes = 0

    def get_arrival_time(self, size: int) -> float:
        with self._lock:
            self.total_bytes += size
            self._free_at = max(self._free_at, time.monotonic()) + size * self._seconds_per_byte
            return self._free_at + self._delay


class SlowLine:
    def __init__(self, server_port: int, bits_per_second: float, round_trip: float) -> None:
        self._server, self._round_trip = ("127.0.0.1", server_port), round_trip
        self._up = _Direction(bits_per_second, round_trip / 2)
        self._down = _Direction(bits_per_second, round_trip / 2)
        self._listener = socket.create_server(("127.0.0.1", 0))
        self._sockets: list[socket.socket] = []
        self.url = f"http://127.0.0.1:{self._listener.getsockname()[1]}"
        self.requests: list[str] = []
        """The path of each request, a WebSocket's handshake included."""

    @property
    def bytes_received(self) -> int:
        return self._down.total_bytes

    def __enter__(self) -> "SlowLine":
        _start_thread(self._accept)
        return self

    def __exit__(self, *_: object) -> None:
        self._sockets.append(self._listener)
        self.reset()

    def reset(self) -> None:
        """Break every connection, and count from zero again."""
        while self._sockets:
            with self._sockets.pop() as each, suppress(OSError):
                each.shutdown(socket.SHUT_RDWR)
        self.requests, self._down.total_bytes = [], 0

    def _accept(self) -> None:
        with suppress(OSError):
            while True:
                client, server = self._listener.accept()[0], socket.create_connection(self._server)
                self._sockets += [client, server]
                _start_thread(self._forward, client, server, self._up, self._round_trip)
                _start_thread(self._forward, server, client, self._down, 0)

    def _forward(
        self, source: socket.socket, target: socket.socket, direction: _Direction, handshake: float
    ) -> None:
        packets: SimpleQueue[tuple[float, bytes]] = SimpleQueue()
        _start_thread(_deliver, packets, target)
        time.sleep(handshake)
        with suppress(OSError):
            while data := source.recv(_PACKET_BYTES):
                self.requests += [path.decode() for path in _REQUEST_LINE.findall(data)]
                packets.put((direction.get_arrival_time(len(data)), data))
        packets.put((0, b""))


def _deliver(packets: SimpleQueue[tuple[float, bytes]], target: socket.socket) -> None:
    with suppress(OSError):
        target.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        for arrival_time, data in iter(packets.get, (0, b"")):
            time.sleep(max(0, arrival_time - time.monotonic()))
            target.sendall(data)
        target.shutdown(socket.SHUT_WR)


def _start_thread(function: Callable[..., None], *arguments: object) -> None:
    threading.Thread(target=function, args=arguments, daemon=True).start()
