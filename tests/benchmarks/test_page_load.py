import time

import requests
from django.templatetags.static import static
from websockets.sync.client import connect

from benchmarks.page_load.slow_line import SlowLine


def test_the_line_charges_a_new_socket_two_round_trips(shared_server):
    with SlowLine(shared_server.port, 1_600_000, 0.15) as line:
        start = time.monotonic()
        with connect(f"{line.url.replace('http', 'ws')}/ws/lobby", proxy=None):
            assert time.monotonic() - start >= 0.3
        assert line.requests == ["/ws/lobby"]


def test_the_line_limits_and_counts_bytes(shared_server):
    with SlowLine(shared_server.port, 160_000, 0) as line, requests.Session() as session:
        session.trust_env, start = False, time.monotonic()
        response = session.get(line.url + static("img/icons/192.png"))
        size = int(response.headers["Content-Length"])
        assert time.monotonic() - start >= size * 8 / 160_000
        assert size < line.bytes_received < size + 1000
