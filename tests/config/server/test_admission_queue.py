"""A crowd's first requests take turns, so that play goes on between them."""

import http.client
import re
import signal
import socket as tcp
from contextlib import ExitStack, closing

import psutil
import pytest

from tests.support.services import wait_until

CROWD, PINGS = 40, 25
TOKEN = {"Authorization": "Bearer secret"}


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["daphne", "uvicorn"])
def test_a_crowd_is_let_in_one_by_one_between_a_players_commands(start_server, kind):
    # With no Redis to find, as requests for metrics would take turns at asking it anyway.
    server = start_server("--server", kind, TEAHOUSE_METRICS_TOKEN="secret", PATH="")
    guest, process = server.create_guest(), psutil.Process(server.process.pid)
    player = guest.join(guest.open_table())
    with ExitStack() as stack:
        crowd = [
            stack.enter_context(closing(http.client.HTTPConnection("127.0.0.1", server.port, 30)))
            for _ in range(CROWD)
        ]
        leaver = stack.enter_context(tcp.create_connection(("127.0.0.1", server.port)))
        for caller in crowd:
            caller.connect()
        ports = {caller.sock.getsockname() for caller in crowd}
        wait_until(lambda: ports <= {tuple(line.raddr) for line in process.net_connections()})

        # Stopped, so that it finds all of this waiting at once.
        process.send_signal(signal.SIGSTOP)
        try:
            leaver.sendall(b"GET /healthz HTTP/1.1\r\n")
            leaver.close()
            for caller in crowd:
                caller.request("GET", "/metrics", headers=TOKEN)
            for _ in range(PINGS):
                player.send("ping")
        finally:
            process.send_signal(signal.SIGCONT)

        pings_seen = [pings_in(caller.getresponse().read().decode()) for caller in crowd]
        # A connection that has had its turn needs no other.
        crowd[0].request("GET", "/healthz")
        assert crowd[0].getresponse().status == 200
    # Without the queue, all would be answered in the same round or two of the event loop.
    assert len(set(pings_seen)) > PINGS / 2
    assert "Traceback" not in server.output


def pings_in(metrics):
    found = re.search(r'teahouse_commands_total\{type="ping".* (\d+)', metrics)
    return int(found[1]) if found else 0
