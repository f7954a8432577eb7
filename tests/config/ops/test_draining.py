import os
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from tests.support.client import SocketClient, seat_three_guests, start_match
from tests.support.services import is_listening, wait_until

pytestmark = pytest.mark.skipif(os.name == "nt", reason="Windows has no SIGTERM")


def database_of(server):
    return closing(sqlite3.connect(server.data / "teahouse.sqlite3", isolation_level=None))


def hold_up_a_move(server, database):
    _, _, sockets = seat_three_guests(server)
    start_match(sockets)
    database.execute("BEGIN IMMEDIATE")
    sockets[sockets[0].match["turn"]].move("bid 3")
    return sockets


@pytest.mark.parametrize("kind", ["daphne", "uvicorn"])
def test_what_is_in_flight_is_stored_and_answered_before_sockets_are_told_to_return(
    start_server, kind
):
    server = start_server("--server", kind, TEAHOUSE_DRAIN_NOTICE_SECONDS="1.5")
    viewer = SocketClient(server, "/ws/lobby")
    with database_of(server) as database, ThreadPoolExecutor() as pool:
        sockets = hold_up_a_move(server, database)
        mover = sockets[sockets[0].match["turn"]]
        arrival = pool.submit(server.guest)
        server.process.terminate()
        wait_until(lambda: server.request("/healthz") == (503, {"status": "draining"}))
        wait_until(lambda: not is_listening(server.port))
        assert viewer.wait_for_close() == 4503
        assert not arrival.done()
        database.execute("ROLLBACK")

        assert arrival.result().token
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
    server = start_server()
    with database_of(server) as database:
        sockets = hold_up_a_move(server, database)
        time.sleep(0.2)
        server.process.terminate()
        assert {socket.wait_for_close() for socket in sockets} == {4503}
        assert {socket.match["ply"] for socket in sockets} == {0}
        assert server.process.wait(30) == 1
    assert "ends unfinished" in server.output
