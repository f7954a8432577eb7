"""Opening requests that no browser would send."""

import socket as tcp

import pytest

FIELDS = b"&".join([b"a"] * 1500)
ODD_TARGETS = [b"?" + FIELDS, b"?watch=\xff", b"?watch=%ff", b"%ff", b"\xff", b"%00", b"?a=%00"]
ODD_HEADERS = [
    b"Content-Type: text/plain; a*=bogus''%ff",
    b"Content-Type: text/plain; charset=rot13",
    b"Content-Type: text/plain; charset=utf-16",
    b"Content-Length: -1",
    b"Cookie: sessionid=\xff\xfe; teahouse=\xff",
    b'Cookie: sessionid="aaaaaaaa\\000aaaaaaaa"; django_language="\\000"',
    b"Accept-Language: \xff, " + b"a-" * 2000,
    b"Authorization: Bearer \xff\xfe",
    b"Origin: http://[\xff",
    b"Sec-WebSocket-Protocol: \xff, a",
    b"Sec-WebSocket-Extensions: \xff; a=",
    b"X-Forwarded-For: \xff",
    b"X-\xff: 1",
    b"Daphne-Root-Path: /elsewhere",
    b"Host: \xff",
]


def send_handshake(server, target, *headers):
    """Return the response's status and, if the socket was accepted, its first frame."""
    host = b"127.0.0.1:%d" % server.port
    defaults = {
        b"Host": host,
        b"Origin": b"http://" + host,
        b"Upgrade": b"websocket",
        b"Connection": b"Upgrade",
        b"Sec-WebSocket-Version": b"13",
        b"Sec-WebSocket-Key": b"A" * 22 + b"==",
    }
    lines = map(b": ".join, (defaults | dict(line.split(b": ", 1) for line in headers)).items())
    with (
        tcp.create_connection(("127.0.0.1", server.port), 30) as connection,
        connection.makefile("rb") as response,
    ):
        connection.sendall(b"\r\n".join([b"GET %s HTTP/1.1" % target, *lines, b"", b""]))
        status = int(response.readline().split()[1])
        while response.readline().strip():
            pass
        return status, response.read1() if status == 101 else b""


@pytest.mark.slow
@pytest.mark.parametrize(("kind", "store"), [("daphne", "postgres"), ("uvicorn", "sqlite")])
def test_an_odd_handshake_is_served_or_plainly_refused(start_server, request, kind, store):
    url = request.getfixturevalue("postgres").create_database() if store == "postgres" else ""
    server = start_server(
        "--server", kind, DATABASE_URL=url, TEAHOUSE_RATE_LIMITS="off", TEAHOUSE_METRICS_TOKEN="t"
    )
    guest = server.create_guest()
    table = b"/ws/tables/" + guest.open_table().encode()
    login = b"Authorization: Bearer " + guest.token.encode()
    assert b'"state"' in send_handshake(server, table, login)[1]
    assert send_handshake(server, table + b"?" + FIELDS, login) == (403, b"")
    assert server.request("/metrics?" + FIELDS.decode())[0] == 404
    for path in (table, b"/ws/lobby", b"/ws/nothing"):
        requests = [(path + odd, login) for odd in ODD_TARGETS]
        requests += [
            (path + b"?a=b", *credentials, odd)
            for odd in ODD_HEADERS
            for credentials in ([], [login])
        ]
        for odd in requests:
            status, frame = send_handshake(server, *odd)
            assert status in (400, 403, 404) or (status == 101 and b'{"type"' in frame), odd
            assert b"unavailable" not in frame, odd
            assert "Traceback" not in server.output, odd
