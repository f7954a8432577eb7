"""Accepting connections for several workers, so that all the sockets of a table reach the same one.

That only saves work: any worker can serve any table. The dispatcher peeks at a request's first
line, and passes the connection itself to a worker, which then talks to the client directly.
"""

import math
import re
import selectors
import socket
import time
from collections import deque
from contextlib import suppress
from itertools import count

from config.server.handover import ALIVE, HEARTBEAT_SECONDS, receive_connection

WORKER_TIMEOUT = 4 * HEARTBEAT_SECONDS
"""A worker that is silent for longer gets no connections, and loses those it has not taken."""
_REQUEST_TIMEOUT = 1
"""A browser opens some connections in advance. After this long, any worker may have them."""
_RETRY_SECONDS = 0.01
_TABLE_REQUEST = re.compile(rb"GET /ws/tables/([0-9]{6})")


class _Worker:
    def __init__(self) -> None:
        # We keep the worker's end too, to take connections back, and for its replacement.
        self.our_end, self.its_end = socket.socketpair(type=socket.SOCK_SEQPACKET)
        self.our_end.setblocking(False)
        self.its_end.setblocking(False)
        self.heard_at = -math.inf

    @property
    def is_alive(self) -> bool:
        return time.monotonic() - self.heard_at < WORKER_TIMEOUT

    def read_heartbeat(self) -> None:
        self.heard_at = time.monotonic() if self.our_end.recv(1) == ALIVE else -math.inf


class Dispatcher:
    def __init__(self, listener: socket.socket, worker_count: int) -> None:
        self._listener = listener
        self._workers = [_Worker() for _ in range(worker_count)]
        self.worker_ends = [worker.its_end for worker in self._workers]
        """What each worker is given in place of the listening socket."""
        self._turns = count()
        self._silent: dict[socket.socket, float] = {}
        """The connections that have sent nothing yet, and when each was accepted."""
        self._unassigned: deque[socket.socket] = deque()
        self._selector = selectors.DefaultSelector()
        for worker in self._workers:
            self._selector.register(worker.our_end, selectors.EVENT_READ, worker)
        self._is_accepting = False

    def run(self, seconds: float) -> None:
        until = time.monotonic() + seconds
        while time.monotonic() < until:
            # While workers cannot take more, new clients wait in the listener's backlog.
            self._set_accepting(not self._unassigned)
            timeout = _RETRY_SECONDS if self._unassigned else HEARTBEAT_SECONDS
            for key, _events in self._selector.select(timeout):
                if key.data:
                    key.data.read_heartbeat()
                elif key.fileobj is self._listener:
                    self._accept()
                elif isinstance(key.fileobj, socket.socket):
                    self._stop_waiting_for(key.fileobj)
            self._stop_waiting_for_silent_clients()
            self._take_back_from_silent_workers()
            while self._unassigned and self._hand_over(self._unassigned[0]):
                self._unassigned.popleft().close()

    def close(self) -> None:
        """Close the connections that no worker has yet."""
        self._selector.close()
        for connection in (*self._silent, *self._unassigned):
            connection.close()

    def _set_accepting(self, is_accepting: bool) -> None:
        if is_accepting and not self._is_accepting:
            self._selector.register(self._listener, selectors.EVENT_READ)
        elif self._is_accepting and not is_accepting:
            self._selector.unregister(self._listener)
        self._is_accepting = is_accepting

    def _accept(self) -> None:
        try:
            connection, _address = self._listener.accept()
        except OSError:  # The client has gone, or we are out of files until some are handed over.
            time.sleep(_RETRY_SECONDS)
            return
        connection.setblocking(False)
        self._silent[connection] = time.monotonic()
        self._selector.register(connection, selectors.EVENT_READ)

    def _stop_waiting_for(self, connection: socket.socket) -> None:
        del self._silent[connection]
        self._selector.unregister(connection)
        self._unassigned.append(connection)

    def _stop_waiting_for_silent_clients(self) -> None:
        cutoff = time.monotonic() - _REQUEST_TIMEOUT
        while self._silent and self._silent[oldest := next(iter(self._silent))] < cutoff:
            self._stop_waiting_for(oldest)

    def _take_back_from_silent_workers(self) -> None:
        for worker in self._workers:
            while not worker.is_alive and (connection := receive_connection(worker.its_end)):
                self._unassigned.append(connection)

    def _hand_over(self, connection: socket.socket) -> bool:
        """Return False if there is no live worker, or its queue is full."""
        table = None
        with suppress(OSError):
            table = _TABLE_REQUEST.match(connection.recv(32, socket.MSG_PEEK))
        first = (int(table[1]) if table else next(self._turns)) % len(self._workers)
        for worker in self._workers[first:] + self._workers[:first]:
            if worker.is_alive:
                try:
                    return bool(socket.send_fds(worker.our_end, [b"c"], [connection.fileno()]))
                except OSError:
                    break
        return False
