"""Mutes, new names, blocks and revoked tokens reach sockets that are already open."""

import time

import pytest

from tests.support.client import start_match
from tests.support.server import Server

PRELUDE = """
from datetime import timedelta
from django.utils import timezone
from accounts.models import Announcement, SiteRules, User
from accounts.moderation.sanctions import mute_users, rename_user
named = User.objects.named
"""


@pytest.fixture(scope="module")
def server(make_data_folder):
    with Server(make_data_folder()) as server:
        yield server


def seat_two(server, *names, **terms):
    guests = [server.create_guest(name) for name in names]
    code = guests[0].open_table(game="gomoku", turn_seconds=0, **terms)
    return code, guests, [guest.join(code) for guest in guests]


@pytest.mark.slow
def test_a_mute_a_new_name_a_filter_and_an_announcement_reach_open_sockets(server):
    _, _, (loud, calm) = seat_two(server, "loud", "calm")
    server.shell(
        f"{PRELUDE}SiteRules.objects.create(filtered_words='笨蛋')\n"
        "Announcement.objects.create(text='Tea at six')\n"
        "mute_users(named('loud'), timezone.now() + timedelta(hours=1))\n"
        "rename_user(named('loud').get(), 'quiet')"
    )
    calm.wait_for_state(lambda state: state["seats"][0]["name"] == "quiet")
    assert any("Tea at six" in text for text in calm.raw_frames) or calm.wait_for_frame(
        "announcement"
    )
    assert loud.send_expecting_error("chat", text="hear me") == "chat_muted"
    calm.send("chat", text="你这个笨蛋")
    assert loud.wait_for_frame("chat")["text"] == "你这个**"


def test_a_blocked_player_cannot_join_and_their_chat_is_not_sent(server):
    code, (creator, pest), (creator_socket, pest_socket) = seat_two(server, "creator", "pest")
    assert server.request("/api/me/blocks", {"name": "pest"}, creator.headers)[0] == 200
    assert pest.connect(creator.open_table()).wait_for_disconnect() == ("blocked", 4403)
    later = creator.join(code)
    for socket, text in [(pest_socket, "pester"), (creator_socket, "peace")]:
        socket.send("chat", text=text)
        socket.wait_until_idle()
    for socket in (later, creator.join(code)):
        assert socket.wait_for_frame("chat")["text"] == "peace"


@pytest.mark.slow
def test_a_rated_match_gives_no_hints(server):
    guests = [server.create_guest(name) for name in ("north", "south")]
    server.shell(f"{PRELUDE}(named('north') | named('south')).update(is_guest=False)")
    for rated, frame_type in [(True, "error"), (False, "hint")]:
        code = guests[0].open_table(game="gomoku", rated=rated)
        start_match(sockets := [guest.join(code) for guest in guests])
        sockets[0].send("hint")
        assert sockets[0].wait_for_frame(frame_type).get("error", "rated_match") == "rated_match"


@pytest.mark.slow
def test_a_revoked_token_closes_its_sockets_on_every_worker(start_server, redis):
    servers = [
        start_server(REDIS_URL=redis.url),
        start_server("--server", "uvicorn", REDIS_URL=redis.url),
    ]
    guest = servers[0].create_guest()
    code = guest.open_table()
    sockets = [guest.join(code, server) for server in servers]
    assert servers[0].request("/api/me/token", None, guest.headers, "DELETE")[0] == 200
    revoked_at = time.monotonic()
    assert [socket.wait_for_disconnect() for socket in sockets] == [("bad_token", 4401)] * 2
    assert time.monotonic() - revoked_at < 5
