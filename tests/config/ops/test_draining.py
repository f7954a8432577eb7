import os
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from tests.support.client import SocketClient, seat_three_guests, start_match
from tests.support.services import is_listening, wait_until

pytestmark = pytest.mark.skipif(os.name == "nt", reason="Windows has no SIGTERM")

TOKEN = {"Authorization": "Bearer secret"}


def open_database(server):
    return closing(sqlite3.connect(server.data / "teahouse.sqlite3", isolation_level=None))


def send_move_while_locked(server, database):
    _, _, sockets = seat_three_guests(server)
    start_match(sockets)
    database.execute("BEGIN IMMEDIATE")
    sockets[sockets[0].match["turn"]].move("bid 3")
    return sockets


@pytest.mark.parametrize("kind", ["daphne", "uvicorn"])
def test_work_in_flight_is_stored_and_answered_before_sockets_close(start_server, kind):
    server = start_server("--server", kind, TEAHOUSE_DRAIN_NOTICE_SECONDS="1.5")
    lobby_socket = SocketClient(server, "/ws/lobby")
    with open_database(server) as database, ThreadPoolExecutor() as pool:
        sockets = send_move_while_locked(server, database)
        mover = sockets[sockets[0].match["turn"]]
        guest_request = pool.submit(server.create_guest)
        server.process.terminate()
        wait_until(lambda: server.request("/healthz") == (503, {"status": "draining"}))
        wait_until(lambda: not is_listening(server.port))
        assert lobby_socket.wait_for_close() == 4503
        assert not guest_request.done()
        database.execute("ROLLBACK")

        assert guest_request.result().token
        assert {socket.wait_for_close() for socket in sockets} == {4503}
        assert mover.match["ply"] == 1
        assert server.process.wait(30) == 0

        def count(rows):
            return database.execute(f"SELECT count(*) FROM {rows}").fetchone()[0]

        assert count("game_event WHERE data LIKE '%bid 3%'") == 1
        assert count("game_worker") == count("game_connection") == 0
    assert "Traceback" not in server.output


@pytest.mark.slow
def test_draining_ends_even_if_the_database_never_answers(start_server):
    server = start_server(TEAHOUSE_METRICS_TOKEN="secret")
    with open_database(server) as database:
        sockets = send_move_while_locked(server, database)
        wait_until(lambda: 'type="move"' in server.request("/metrics", headers=TOKEN)[1])
        server.process.terminate()
        assert {socket.wait_for_close() for socket in sockets} == {4503}
        assert {socket.match["ply"] for socket in sockets} == {0}
        assert server.process.wait(30) == 1
    assert "ends unfinished" in server.output
