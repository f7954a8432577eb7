"""The dispatcher, with real sockets. Here the test plays the workers."""

import asyncio
import socket
import sys
from contextlib import ExitStack

import pytest

from config.server import dispatcher as module
from config.server.dispatcher import Dispatcher
from config.server.handover import ALIVE, STOPPING, Handover, receive_connection
from tests.support.client import play_match, seat_three_guests, start_match
from tests.support.metrics import scrape
from tests.support.services import find_program, wait_until

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux has the dispatcher")


class Site:
    def __init__(self, stack):
        self.stack, self.listener = (
            stack,
            stack.enter_context(socket.create_server(("127.0.0.1", 0))),
        )
        self.listener.setblocking(False)
        self.dispatcher = Dispatcher(self.listener, 3)
        stack.callback(self.dispatcher.close)
        self.ends = self.dispatcher.worker_ends

    def report(self, message, *workers):
        for worker in workers:
            self.ends[worker].send(message)
        self.dispatcher.run(0.001)

    def connect(self, request=b""):
        client = self.stack.enter_context(socket.create_connection(self.listener.getsockname()))
        client.sendall(request)
        return client

    def take(self, *workers):
        """Return the first of these workers to be handed a connection, and that connection."""

        def find():
            self.dispatcher.run(0.001)
            for worker in workers or range(3):
                if connection := receive_connection(self.ends[worker]):
                    return worker, self.stack.enter_context(connection)
            return None

        return wait_until(find)

    def route(self, path):
        self.connect(b"GET %s HTTP/1.1\r\n\r\n" % path.encode())
        return self.take()[0]


@pytest.fixture
def site(monkeypatch):
    monkeypatch.setattr(module, "WORKER_TIMEOUT", 3600)
    monkeypatch.setattr(module, "HEARTBEAT_SECONDS", 0.001)
    with ExitStack() as stack:
        yield Site(stack)


def test_a_tables_sockets_share_a_worker_and_pages_take_turns(site):
    site.report(ALIVE, 0, 1, 2)
    paths = ["/ws/tables/100000", "/ws/tables/100000?watch=1", "/ws/tables/100001/"]
    assert [site.route(path) for path in paths * 2] == [1, 1, 2] * 2
    assert sorted(site.route(path) for path in ("/", "/t/100000", "/ws/tables/x")) == [0, 1, 2]


def test_the_worker_reads_the_whole_request_and_answers_the_client_itself(site):
    site.report(ALIVE, 0)
    client = site.connect(request := b"GET /ws/tables/100000 HTTP/1.1\r\nHost: tea\r\n\r\n")
    _worker, connection = site.take()
    assert connection.recv(999) == request
    connection.sendall(b"hello")
    connection.close()
    assert (client.recv(9), client.recv(9)) == (b"hello", b"")


def test_clients_wait_for_the_first_worker(site):
    site.connect(b"GET / HTTP/1.1\r\n\r\n")
    site.dispatcher.run(0.02)
    assert not any(map(receive_connection, site.ends))
    site.report(ALIVE, 2)
    assert site.take()[0] == 2


@pytest.mark.parametrize("trouble", ["stops", "freezes"])
def test_what_a_worker_has_not_taken_goes_to_another(site, trouble):
    site.report(ALIVE, 0, 1, 2)
    site.connect(b"GET /ws/tables/100000 HTTP/1.1\r\n\r\n")
    site.connect(b"GET /ws/tables/100002 HTTP/1.1\r\n\r\n")
    assert b"100002" in site.take(0)[1].recv(99)  # So the first is with worker 1 by now.
    if trouble == "stops":
        site.report(STOPPING, 1)
    else:
        site.dispatcher._workers[1].heard_at -= 3600
    assert b"100000" in site.take(0, 2)[1].recv(99)
    site.report(ALIVE, 1)
    assert site.route("/ws/tables/100000") == 1


def test_a_silent_client_delays_no_other_and_is_handed_over_in_the_end(site, monkeypatch):
    monkeypatch.setattr(module, "_REQUEST_TIMEOUT", 3600)
    site.report(ALIVE, 0, 1, 2)
    silent = site.connect()
    assert site.route("/ws/tables/100000") == 1
    monkeypatch.setattr(module, "_REQUEST_TIMEOUT", 0)
    assert site.take()[1].getpeername() == silent.getsockname()


@pytest.fixture
def burst(site, monkeypatch):
    """Forty sockets for worker 0, more than its line holds. Workers 0 and 1 are alive."""
    monkeypatch.setattr(module, "_QUEUE_TIMEOUT", 3600)
    busy = site.dispatcher._workers[0]
    busy.our_end.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 1)
    site.report(ALIVE, 0, 1)
    clients = [site.connect(b"GET /ws/tables/100002") for _ in range(40)]
    wait_until(lambda: site.dispatcher.run(0.001) or busy.waiting)
    return clients


def test_a_burst_for_one_worker_loses_no_client_and_delays_no_other(site, burst):
    for request in b"GET /healthz", b"GET /healthz", b"GET /ws/tables/100000":
        site.connect(request)
        assert site.take(1)[1].recv(99) == request
    assert [site.take(0)[1].getpeername() for _ in burst] == [c.getsockname() for c in burst]


def test_a_socket_does_not_wait_long_for_a_worker_that_lags(site, burst, monkeypatch):
    monkeypatch.setattr(module, "_QUEUE_TIMEOUT", 0)
    assert site.take(1)[1].recv(99) == b"GET /ws/tables/100002"


def test_a_stop_ends_at_once_every_connection_that_no_worker_has_taken(site, burst):
    site.dispatcher.close()
    site.listener.close()
    for client in burst:
        client.settimeout(30)
        with pytest.raises(ConnectionResetError):
            client.recv(1)


async def test_a_worker_stops_reading_its_line_once_the_dispatcher_has_ended():
    ours, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
    with theirs:
        handover = Handover(theirs, print)
        ours.close()
        for _ in range(5):
            await asyncio.sleep(0)
        assert not asyncio.get_running_loop().remove_reader(theirs.fileno())
        handover.close()


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["daphne", "uvicorn"])
def test_each_table_is_loaded_by_one_of_two_real_workers(start_server, kind):
    find_program("redis-server")
    flags = "--server", kind, "--workers", "2"
    server = start_server(*flags, TEAHOUSE_METRICS_TOKEN="for-prometheus")
    wait_until(lambda: len(scrape(server)["teahouse_tables"]) == 2)
    expected = {"0": 0, "1": 0}
    for _ in range(4):
        code, _guests, sockets = seat_three_guests(server)
        start_match(sockets)
        play_match(sockets, lambda view: "pass", plies=2)
        expected[str(int(code) % 2)] += 3
    wait_until(lambda: scrape(server)["teahouse_sockets"] == expected)
    assert "Traceback" not in server.output
