"""One socket that floods, or never reads, beside tables in play."""

import socket as tcp
import threading
from contextlib import suppress

import pytest

from tests.support.services import wait_until

MOST_BYTES = 2**26
CLOSED_FOR_FLOODING = b"\x88\x02" + (4429).to_bytes(2)


def frame(opcode, payload):
    """A client's frames are masked, and a mask of zeros changes nothing."""
    return bytes([0x80 | opcode, 0x80 | len(payload), 0, 0, 0, 0]) + payload


def knock(server, path):
    token, line = server.create_guest().token, tcp.socket()
    line.setsockopt(tcp.SOL_SOCKET, tcp.SO_RCVBUF, 4096)
    line.settimeout(30)
    line.connect(("127.0.0.1", server.port))
    line.sendall(
        f"GET {path} HTTP/1.1\r\nHost: 127.0.0.1:{server.port}\r\n"
        "Upgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Version: 13\r\n"
        f"Sec-WebSocket-Key: {'A' * 22}==\r\nAuthorization: Bearer {token}\r\n\r\n".encode()
    )
    assert b" 101 " in line.recv(16)
    return line


def is_cut_off_while_sending(line, one_frame):
    chunk = one_frame * 1000
    try:
        for _ in range(MOST_BYTES // len(chunk)):
            line.sendall(chunk)
    except ConnectionError:
        return True
    return False


def all_answers_to_a_flood(line):
    ping, answers = frame(1, b'{"type": "ping"}'), bytearray()
    flood = threading.Thread(target=is_cut_off_while_sending, args=(line, ping), daemon=True)
    flood.start()
    with suppress(ConnectionError):
        while CLOSED_FOR_FLOODING not in answers and (part := line.recv(2**16)):
            answers += part
    with suppress(OSError):
        line.shutdown(tcp.SHUT_RDWR)
    flood.join()
    return answers


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["daphne", "uvicorn"])
def test_rude_sockets_are_cut_off_and_play_goes_on(open_hall, kind):
    hall = open_hall(kinds=[kind])
    [server], code = hall.servers, hall.tables[0].code
    path = f"/ws/tables/{code}?watch=1"
    witness = server.create_guest().join(f"{code}?watch=1")

    with knock(server, path):
        witness.wait_for_state(lambda state: state["watchers"] == 2)
        for flooded in (path, "/ws/lobby"):
            with knock(server, flooded) as line:
                assert 0 < all_answers_to_a_flood(line).count(b"too_many_commands") <= 2000
        with knock(server, path) as line:
            assert is_cut_off_while_sending(line, frame(9, b"?" * 125))
        hall.plays_on()
        wait_until(lambda: witness.wait_until_idle() and witness.state["watchers"] == 1)
    hall.finish()


def test_a_burst_is_only_refused(shared_server):
    guest = shared_server.create_guest()
    socket = guest.join(guest.open_table())
    for _ in range(500):
        socket.send("ping")
    answers = [socket.receive().get("error", "pong") for _ in range(500)]
    assert set(answers) == {"pong", "too_many_commands"}
    wait_until(lambda: socket.send("ping") or socket.receive()["type"] == "pong")
