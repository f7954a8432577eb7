"""A server that restarts with nobody connected, and a connection that dies without closing."""

import socket as tcp
import sqlite3
import time
from contextlib import closing

import pytest

from tests.support.services import wait_until
from tests.support.tournament_table import open_round_on

pytestmark = pytest.mark.slow


def test_computer_players_carry_on_after_a_restart_with_nobody_connected(start_server):
    server = start_server(TEAHOUSE_COMPUTER_SECONDS="0.1")
    guest = server.create_guest()
    socket = guest.join(guest.open_table())
    for kind in ("add_bot", "add_bot", "ready"):
        socket.send(kind)
    socket.send("auto", on=True)
    socket.wait_for_state(lambda state: state["match"] and state["match"]["ply"] > 3)
    server.kill()
    server.start()
    wait_until(lambda: "match" in {entry["reason"] for entry in guest.ledger()}, seconds=60)


def test_a_table_of_computers_finishes_its_deals_though_its_worker_dies(start_server):
    def count(rows):
        with closing(sqlite3.connect(server.data / "teahouse.sqlite3", timeout=30)) as database:
            return database.execute(f"SELECT count(*) FROM {rows}").fetchone()[0]

    server = start_server(TEAHOUSE_COMPUTER_SECONDS="0.1")
    open_round_on(server, [[None] * 4], matches=3, duplicate=True, game="bigtwo")
    wait_until(lambda: count("game_event") > 12, seconds=60)
    server.kill()
    assert count("game_match") < 3
    server.start()
    wait_until(lambda: count("game_event WHERE data LIKE '%SeriesEnded%'"), seconds=120)
    assert (count("game_match"), count("game_result")) == (3, 12)


@pytest.mark.parametrize("kind", ["daphne", "uvicorn"])
def test_heartbeats_drop_a_dead_connection_and_keep_a_silent_one(start_server, kind):
    server = start_server("--server", kind)
    quiet, dead = server.create_guest(), server.create_guest()
    code = quiet.open_table()
    socket = quiet.join(code)
    with tcp.create_connection(("127.0.0.1", server.port)) as never_answers:
        never_answers.sendall(
            f"GET /ws/tables/{code} HTTP/1.1\r\nHost: 127.0.0.1:{server.port}\r\n"
            "Upgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Version: 13\r\n"
            f"Sec-WebSocket-Key: {'A' * 22}==\r\n"
            f"Authorization: Bearer {dead.token}\r\n\r\n".encode()
        )
        socket.wait_for_state(lambda state: state["seats"][1])
        seated_at = time.monotonic()
        state = socket.wait_for_state(lambda state: not state["seats"][1]["online"])
    # The timers allow 9 s. The margin is for a busy machine; the libraries' defaults take 40 s.
    assert time.monotonic() - seated_at < 12
    assert state["seats"][0]["online"]
