"""Simulate a phone's network, which can fail without either end noticing."""

import socket
import threading
from contextlib import suppress


class TcpProxy:
    """A TCP proxy to a server. Chromium's offline mode would let the server see sockets close."""

    def __init__(self, server):
        self._server = ("127.0.0.1", server.port)
        self._listener = socket.create_server(("127.0.0.1", 0))
        self._sockets = []
        self._offline = threading.Event()
        self.url = f"http://127.0.0.1:{self._listener.getsockname()[1]}"

    def __enter__(self):
        threading.Thread(target=self._accept, daemon=True).start()
        return self

    def __exit__(self, *_):
        _close([self._listener, *self._sockets])

    def go_offline(self):
        """Drop all traffic on open connections, and refuse new ones."""
        self._offline.set()

    def go_online(self):
        """Accept connections again. The old ones break, as after a change of address."""
        _close(self._sockets)
        self._offline.clear()

    def _accept(self):
        with suppress(OSError):
            while True:
                client = self._listener.accept()[0]
                if self._offline.is_set():
                    client.close()
                    continue
                upstream = socket.create_connection(self._server)
                self._sockets += [client, upstream]
                for ends in (client, upstream), (upstream, client):
                    threading.Thread(target=self._forward, args=ends, daemon=True).start()

    def _forward(self, source, target):
        with suppress(OSError):
            while (data := source.recv(65536)) and not self._offline.is_set():
                target.sendall(data)
            if not self._offline.is_set():
                target.shutdown(socket.SHUT_WR)


def _close(sockets):
    for each in sockets:
        with suppress(OSError):
            each.shutdown(socket.SHUT_RDWR)
        each.close()
