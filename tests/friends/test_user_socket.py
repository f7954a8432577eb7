"""`/ws/me`, and the notifications that a table's socket carries."""

from tests.support.client import SocketClient
from tests.support.notifications import listen, store_notification


def test_each_new_notification_reaches_its_users_sockets_once(shared_server):
    guest, other = shared_server.create_guest(), shared_server.create_guest()
    store_notification(shared_server, guest.name, text="old")
    sockets, bystander = [listen(guest), listen(guest)], listen(other)
    for text in ("first", "second"):
        store_notification(shared_server, guest.name, text=text)
        assert [socket.receive()["message"] for socket in sockets] == [text, text]
    bystander.send("ping")
    assert bystander.receive() == {"type": "pong"}


def test_a_page_is_sent_what_it_missed_and_the_unread_count(shared_server):
    guest = shared_server.create_guest()
    store_notification(shared_server, guest.name, "round")
    socket = listen(guest, query="?unread=1")
    assert socket.receive()["kind"] == "round"
    assert socket.receive() == {"type": "unread", "count": 1}


def test_a_tables_socket_carries_them_if_asked(shared_server):
    guest = shared_server.create_guest()
    code = guest.open_table()
    asking, plain = guest.join(f"{code}?notifications=1"), guest.join(code)
    store_notification(shared_server, guest.name)
    assert asking.wait_for_frame("notification")["url"] == "/leaderboard/"
    plain.wait_until_idle()
    assert not any("notification" in frame for frame in plain.raw_frames)


def test_it_needs_a_login_and_closes_when_that_ends(shared_server):
    assert SocketClient(shared_server, "/ws/me").wait_for_disconnect() == ("login_required", 4401)
    guest = shared_server.create_guest()
    socket = listen(guest)
    shared_server.request("/api/me/token", headers=guest.headers, method="DELETE")
    assert socket.wait_for_disconnect() == ("bad_token", 4401)


def test_its_limit_is_counted_apart_from_the_tables(shared_server):
    guest = shared_server.create_guest()
    for _ in range(8):
        listen(guest)
    ninth = SocketClient(shared_server, "/ws/me", guest.headers)
    assert ninth.wait_for_disconnect() == ("too_many_sockets", 4429)
    assert guest.join(guest.open_table()).state["seat"] == 0
