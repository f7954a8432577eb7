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
from collections.abc import Iterator
from contextlib import suppress
from itertools import count

from config.server.handover import ALIVE, HEARTBEAT_SECONDS, receive_connection
from config.server.listener import BACKLOG

WORKER_TIMEOUT = 4 * HEARTBEAT_SECONDS
"""A worker that is silent for longer gets no connections, and loses those it has not taken."""
_REQUEST_TIMEOUT = 1
"""A browser opens some connections in advance. After this long, any worker may have them."""
_QUEUE_TIMEOUT = 3
"""How long a socket waits for its table's worker, if that lags, before another may have it."""
_RETRY_SECONDS = 0.01
_TABLE_REQUEST = re.compile(rb"GET /ws/tables/([0-9]{6})")


class _Worker:
    def __init__(self) -> None:
        # We keep the worker's end too, to take connections back, and for its replacement.
        self.our_end, self.its_end = socket.socketpair(type=socket.SOCK_SEQPACKET)
        self.our_end.setblocking(False)
        self.its_end.setblocking(False)
        self.heard_at = -math.inf
        self.waiting: deque[tuple[socket.socket, float]] = deque()
        """The connections that do not fit in its line yet, and since when."""

    @property
    def is_alive(self) -> bool:
        return time.monotonic() - self.heard_at < WORKER_TIMEOUT

    def read_heartbeat(self) -> None:
        self.heard_at = time.monotonic() if self.our_end.recv(1) == ALIVE else -math.inf

    def send_waiting(self) -> None:
        with suppress(OSError):  # Its line is full.
            while self.waiting:
                socket.send_fds(self.our_end, [b"c"], [self.waiting[0][0].fileno()])
                self.waiting.popleft()[0].close()

    def take_back(self) -> Iterator[socket.socket]:
        """Yield the connections that the worker has not taken."""
        while connection := receive_connection(self.its_end):
            yield connection
        while self.waiting:
            yield self.waiting.popleft()[0]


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
            waiting = len(self._unassigned) + sum(len(each.waiting) for each in self._workers)
            self._set_accepting(waiting < BACKLOG)
            timeout = _RETRY_SECONDS if waiting else HEARTBEAT_SECONDS
            for key, _events in self._selector.select(timeout):
                if key.data:
                    key.data.read_heartbeat()
                elif key.fileobj is self._listener:
                    self._accept()
                elif isinstance(key.fileobj, socket.socket):
                    self._stop_waiting_for(key.fileobj)
            self._stop_waiting_for_silent_clients()
            self._hand_over()

    def close(self) -> None:
        """Close the connections that no worker has taken, so that their clients try elsewhere."""
        self._selector.close()
        untaken = [connection for worker in self._workers for connection in worker.take_back()]
        for connection in (*self._silent, *self._unassigned, *untaken):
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

    def _hand_over(self) -> None:
        now, alive = time.monotonic(), [worker for worker in self._workers if worker.is_alive]
        for worker in self._workers:
            if worker not in alive:
                self._unassigned.extend(worker.take_back())
        while alive and self._unassigned:
            connection = self._unassigned.popleft()
            self._choose_worker(connection, alive).waiting.append((connection, now))
        for worker in alive:
            worker.send_waiting()
        for worker in alive:
            while worker.waiting and worker.waiting[0][1] < now - _QUEUE_TIMEOUT:
                connection, _since = worker.waiting.popleft()
                self._choose_least_busy(alive).waiting.append((connection, now))

    def _choose_worker(self, connection: socket.socket, alive: list[_Worker]) -> _Worker:
        with suppress(OSError):
            if table := _TABLE_REQUEST.match(connection.recv(32, socket.MSG_PEEK)):
                usual = self._workers[int(table[1]) % len(self._workers)]
                return usual if usual in alive else alive[int(table[1]) % len(alive)]
        return self._choose_least_busy(alive)

    def _choose_least_busy(self, alive: list[_Worker]) -> _Worker:
        first = next(self._turns) % len(alive)
        return min(alive[first:] + alive[:first], key=lambda worker: len(worker.waiting))
