"""A worker's side of the dispatcher: it takes the connections that it is handed."""

import asyncio
import socket
from collections.abc import Callable
from contextlib import suppress

HEARTBEAT_SECONDS = 0.25
ALIVE, STOPPING = b"+", b"-"


def is_from_dispatcher(listener: socket.socket) -> bool:
    """Tell whether a worker's "listener" is really its end of a line to the dispatcher."""
    return listener.type != socket.SOCK_STREAM


def receive_connection(line: socket.socket) -> socket.socket | None:
    with suppress(OSError):
        _message, descriptors, _flags, _address = socket.recv_fds(line, 1, 1)
        for descriptor in descriptors:
            connection = socket.socket(fileno=descriptor)
            connection.setblocking(False)
            return connection
    return None


class Handover:
    """Takes one connection in each iteration of the event loop, so that a burst delays no move."""

    def __init__(self, line: socket.socket, serve: Callable[[socket.socket], object]) -> None:
        self._line, self._serve = line, serve
        line.setblocking(False)
        self._loop = asyncio.get_running_loop()
        self._loop.add_reader(line.fileno(), self._take_connection)
        self._send_heartbeat()

    def close(self) -> None:
        """Take no more. The dispatcher gives those that are waiting to other workers."""
        self._loop.remove_reader(self._line.fileno())
        self._heartbeat.cancel()
        self._send(STOPPING)

    def _take_connection(self) -> None:
        if connection := receive_connection(self._line):
            self._serve(connection)
            return
        with suppress(OSError):
            if not self._line.recv(1, socket.MSG_PEEK):  # The dispatcher has ended.
                self._loop.remove_reader(self._line.fileno())

    def _send_heartbeat(self) -> None:
        self._send(ALIVE)
        self._heartbeat = self._loop.call_later(HEARTBEAT_SECONDS, self._send_heartbeat)

    def _send(self, message: bytes) -> None:
        with suppress(OSError):  # The dispatcher has ended, and this worker is about to.
            self._line.send(message)
