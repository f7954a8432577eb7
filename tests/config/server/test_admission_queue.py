"""New connections are admitted one at a time, so that play goes on between them."""

import http.client
import re
import signal
import socket as tcp
from contextlib import ExitStack, closing

import psutil
import pytest

from tests.support.services import wait_until

CLIENTS, PINGS = 40, 25
TOKEN = {"Authorization": "Bearer secret"}


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["daphne", "uvicorn"])
def test_new_connections_are_admitted_one_by_one_between_a_players_commands(start_server, kind):
    # An empty PATH hides Redis, whose health probe would serialise the requests by itself.
    server = start_server("--server", kind, TEAHOUSE_METRICS_TOKEN="secret", PATH="")
    guest, process = server.create_guest(), psutil.Process(server.process.pid)
    player = guest.join(guest.open_table())
    with ExitStack() as stack:
        clients = [
            stack.enter_context(closing(http.client.HTTPConnection("127.0.0.1", server.port, 30)))
            for _ in range(CLIENTS)
        ]
        aborted = stack.enter_context(tcp.create_connection(("127.0.0.1", server.port)))
        for client in clients:
            client.connect()
        ports = {client.sock.getsockname() for client in clients}
        wait_until(lambda: ports <= {tuple(line.raddr) for line in process.net_connections()})

        # Stop the server, so that it finds all of this waiting at once.
        process.send_signal(signal.SIGSTOP)
        try:
            aborted.sendall(b"GET /healthz HTTP/1.1\r\n")
            aborted.close()
            for client in clients:
                client.request("GET", "/metrics", headers=TOKEN)
            for _ in range(PINGS):
                player.send("ping")
        finally:
            process.send_signal(signal.SIGCONT)

        pings_seen = [count_pings(client.getresponse().read().decode()) for client in clients]
        # A connection that was admitted does not queue again.
        clients[0].request("GET", "/healthz")
        assert clients[0].getresponse().status == 200
    # Without the queue, all would be answered in the same round or two of the event loop.
    assert len(set(pings_seen)) > PINGS / 2
    assert "Traceback" not in server.output


def count_pings(metrics):
    found = re.search(r'teahouse_commands_total\{type="ping".* (\d+)', metrics)
    return int(found[1]) if found else 0
