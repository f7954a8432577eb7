"""The sockets of a club's page and of its tables are for its members only."""

from tests.support.client import SocketClient
from tests.tournaments.test_live_page import wait_for_section


def test_an_outsider_is_refused_and_so_is_someone_who_has_left(shared_server):
    host, member, outsider = (shared_server.create_guest() for _ in range(3))
    code = shared_server.request("/api/clubs", {"name": "Tea"}, host.headers)[1]["code"]
    shared_server.request(f"/api/clubs/{code}/members", {}, member.headers)
    page = SocketClient(shared_server, f"/ws/clubs/{code}", member.headers)
    assert not wait_for_section(page, "roster", host.name)["controls"].strip()
    table = host.open_table(club=code)
    wait_for_section(page, "tables", table)
    watching = member.join(f"{table}?watch=1")

    refused = SocketClient(shared_server, f"/ws/clubs/{code}", outsider.headers)
    for socket in (refused, outsider.connect(table)):
        assert socket.wait_for_disconnect() == ("not_in_club", 4403)

    csrf = {"Cookie": f"csrftoken={'x' * 32}", "X-CSRFToken": "x" * 32}
    shared_server.request(f"/clubs/{code}/leave", {}, member.headers | csrf)
    for socket in (page, watching):
        assert socket.wait_for_disconnect() == ("not_in_club", 4403)
