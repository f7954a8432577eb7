"""Presence, turns and races, on real servers."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.client import start_match
from tests.support.notifications import befriend, execute_sql, listen
from tests.support.services import wait_until

pytestmark = pytest.mark.slow


def read_change(socket):
    (friend,) = socket.wait_for_frame("presence")["friends"]
    return friend["online"], friend["table"], friend["action"]


def test_friends_alone_see_changes_and_never_a_private_table(shared_server):
    north, south, stranger = (shared_server.create_guest() for _ in range(3))
    befriend(north, south)
    sockets = [listen(each, query="?presence=1") for each in (north, stranger)]
    assert [socket.receive()["friends"] for socket in sockets] == [[], []]

    private = south.join(south.open_table(public=False))
    assert read_change(sockets[0]) == (True, None, None)
    public = south.join(code := south.open_table())
    assert read_change(sockets[0]) == (True, code, "join")
    assert north.get("/api/me/friends")["friends"] == [
        {"name": south.name, "online": True, "table": code}
    ]
    execute_sql(
        shared_server, "UPDATE accounts_user SET appears_offline = 1 WHERE username = ?", south.name
    )
    assert read_change(sockets[0]) == (False, None, None)
    sockets[1].wait_until_idle()
    assert len(sockets[1].raw_frames) == 2
    private.close()
    public.close()


def test_a_turn_is_announced_only_to_a_player_who_is_elsewhere(shared_server):
    north, south = (shared_server.create_guest() for _ in range(2))
    code = north.open_table(game="gomoku", turn_seconds=0)
    black, white = north.join(code), south.join(code)
    start_match([black, white])
    elsewhere = listen(north)
    black.move("h8")
    white.wait_for_state(lambda state: state["match"]["ply"] == 1)
    black.close()
    white.wait_for_state(lambda state: not state["seats"][0]["online"])
    white.move("h9")
    frame = elsewhere.receive()
    assert (frame["kind"], frame["url"]) == ("turn", f"/t/{code}")
    assert south.get("/api/me/notifications")["notifications"] == []


def test_across_workers_without_redis_and_when_one_dies(redis, postgres, start_server):
    variables = {"DATABASE_URL": postgres.create_database(), "REDIS_URL": redis.url}
    first, second = start_server(**variables), start_server("--server", "uvicorn", **variables)
    hub, *others = (first.create_guest() for _ in range(9))

    def ask(server, asker, other):
        return server.request("/api/me/friends", {"name": other.name}, asker.headers)[0]

    with ThreadPoolExecutor(4) as pool:
        for other in others:
            calls = [(first, hub, other), (second, other, hub)] * 2
            assert set(pool.map(ask, *zip(*calls, strict=True))) == {200}
    answer = hub.get("/api/me/friends")
    assert (len(answer["friends"]), answer["incoming"], answer["outgoing"]) == (8, [], [])

    def is_online():
        return any(row["online"] for row in hub.get("/api/me/friends")["friends"])

    socket = listen(others[0], second)
    wait_until(is_online)
    redis.stop()
    hub.join(code := hub.open_table())
    first.request(f"/api/tables/{code}/invitations", {"name": others[0].name}, hub.headers)
    assert socket.receive()["kind"] == "invitation"
    second.kill()
    wait_until(lambda: not is_online())
