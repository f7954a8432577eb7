"""One socket that floods, or never reads, beside tables in play."""

import socket as tcp
import threading
from contextlib import suppress

import pytest

from tests.support.services import wait_until

MAX_BYTES = 2**26
CLOSED_FOR_FLOODING = b"\x88\x02" + (4429).to_bytes(2)


def build_frame(opcode, payload):
    """Return a client's WebSocket frame. It must be masked, and a mask of zeros changes nothing."""
    return bytes([0x80 | opcode, 0x80 | len(payload), 0, 0, 0, 0]) + payload


def open_raw_socket(server, path):
    token, connection = server.create_guest().token, tcp.socket()
    connection.setsockopt(tcp.SOL_SOCKET, tcp.SO_RCVBUF, 4096)
    connection.settimeout(30)
    connection.connect(("127.0.0.1", server.port))
    connection.sendall(
        f"GET {path} HTTP/1.1\r\nHost: 127.0.0.1:{server.port}\r\n"
        "Upgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Version: 13\r\n"
        f"Sec-WebSocket-Key: {'A' * 22}==\r\nAuthorization: Bearer {token}\r\n\r\n".encode()
    )
    assert b" 101 " in connection.recv(16)
    return connection


def is_cut_off_while_sending(connection, one_frame):
    chunk = one_frame * 1000
    try:
        for _ in range(MAX_BYTES // len(chunk)):
            connection.sendall(chunk)
    except ConnectionError:
        return True
    return False


def flood_and_read_replies(connection):
    ping, replies = build_frame(1, b'{"type": "ping"}'), bytearray()
    flood = threading.Thread(target=is_cut_off_while_sending, args=(connection, ping), daemon=True)
    flood.start()
    with suppress(ConnectionError):
        while CLOSED_FOR_FLOODING not in replies and (part := connection.recv(2**16)):
            replies += part
    with suppress(OSError):
        connection.shutdown(tcp.SHUT_RDWR)
    flood.join()
    return replies


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["daphne", "uvicorn"])
def test_flooding_sockets_are_cut_off_and_play_goes_on(start_traffic, kind):
    traffic = start_traffic(kinds=[kind])
    [server], code = traffic.servers, traffic.tables[0].code
    path = f"/ws/tables/{code}?watch=1"
    watcher = server.create_guest().join(f"{code}?watch=1")

    with open_raw_socket(server, path):
        watcher.wait_for_state(lambda state: state["watchers"] == 2)
        for flooded in (path, "/ws/lobby"):
            with open_raw_socket(server, flooded) as connection:
                assert 0 < flood_and_read_replies(connection).count(b"too_many_commands") <= 2000
        with open_raw_socket(server, path) as connection:
            assert is_cut_off_while_sending(connection, build_frame(9, b"?" * 125))
        traffic.wait_for_moves()
        wait_until(lambda: watcher.wait_until_idle() and watcher.state["watchers"] == 1)
    traffic.finish_and_verify()


def test_a_burst_is_only_refused(shared_server):
    guest = shared_server.create_guest()
    socket = guest.join(guest.open_table())
    for _ in range(500):
        socket.send("ping")
    replies = [socket.receive().get("error", "pong") for _ in range(500)]
    assert set(replies) == {"pong", "too_many_commands"}
    wait_until(lambda: socket.send("ping") or socket.receive()["type"] == "pong")
