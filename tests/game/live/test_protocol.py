"""The socket contract, against a real server."""

import json
import random
from functools import partial

import pytest
from websockets.exceptions import InvalidStatus

from game.records.verifier import Legal, verify_record
from tests.support.client import (
    SocketClient,
    choose_random_move,
    play_match,
    seat_three_guests,
    start_match,
)
from tests.support.services import wait_until

choose_any_move = partial(choose_random_move, rng=random.Random(0))


def test_the_first_frame_is_the_whole_state(shared_server):
    guest = shared_server.create_guest("北风")
    state = guest.join(guest.open_table()).state
    assert (state["phase"], state["seat"], state["match"]) == ("waiting", 0, None)
    assert len(state["commitment"]) == 64
    me, *others = state["seats"]
    assert others == [None, None]
    assert me.items() >= {"name": guest.name, "ready": False, "online": True, "bot": False}.items()


def test_a_match_is_settled_and_its_record_opens_only_at_its_end(start_server):
    shared_server = start_server(TEAHOUSE_RATE_LIMITS="off")
    _, guests, sockets = seat_three_guests(shared_server, stake=7)
    start_match(sockets)
    void = sockets[0].match["id"]
    play_match(sockets, lambda view: "pass", plies=3)
    for match_id in (void, sockets[0].match["id"]):
        assert shared_server.request(f"/api/matches/{match_id}")[0] == 403
    play_match(sockets, lambda view: "bid 3", plies=1)
    match = play_match(sockets, choose_any_move)
    assert verify_record(guests[0].get(f"/api/matches/{match['id']}")) == Legal(
        tuple(match["scores"])
    )
    assert verify_record(guests[0].get(f"/api/matches/{void}")) == Legal((0, 0, 0))
    for guest, score in zip(guests, match["scores"], strict=True):
        entries = [(e["reason"], e["amount"], e["match"]) for e in guest.ledger()]
        bonus = [("first_win", 30, match["id"])] * (score > 0)
        assert entries == [*bonus, ("match", 7 * score, match["id"]), ("signup", 1000, None)]
        assert guest.get("/api/me")["points"] == 1000 + 7 * score + 30 * (score > 0)


def test_a_reload_and_a_second_tab_get_the_same_seat_and_hand(shared_server):
    code, guests, sockets = seat_three_guests(shared_server)
    start_match(sockets)
    hand = sockets[1].match["view"]["hand"]
    sockets[1].close()
    sockets[0].wait_for_state(lambda state: not state["seats"][1]["online"])
    for tab in (guests[1].join(code), guests[1].join(code)):
        assert (tab.state["seat"], tab.match["view"]["hand"]) == (1, hand)
    screen = guests[1].join(f"{code}?watch=1")
    assert (screen.state["seat"], screen.match["view"]["hand"]) == (None, [])


def test_chat_reaches_everyone_and_those_who_come_later(shared_server):
    code, guests, sockets = seat_three_guests(shared_server)
    sockets[0].send("chat", text="<i>你好</i>")
    for socket in [*sockets, shared_server.create_guest().join(code)]:
        line = socket.wait_for_frame("chat")
        assert (line["name"], line["text"]) == (guests[0].name, "<i>你好</i>")


def test_a_hint_is_a_legal_move_and_a_check_explains_an_illegal_one(shared_server):
    _, _, sockets = seat_three_guests(shared_server)
    start_match(sockets)
    match = play_match(sockets, lambda view: "bid 3", plies=1)
    landlord = sockets[match["turn"]]
    assert sockets[match["turn"] - 1].send_expecting_error("hint") == "not_your_turn"
    landlord.send("hint")
    best = landlord.wait_for_frame("hint")["moves"][0]
    landlord.send("check", move=best.lower())
    assert landlord.wait_for_frame("check").items() >= {"move": best, "legal": True}.items()
    landlord.send("check", move="Jd Qd Kd Ad 2d")
    verdict = landlord.wait_for_frame("check")
    assert (verdict["legal"], verdict["reason"]) == (False, "a straight cannot contain a 2")


def test_bad_frames_get_errors_and_change_nothing(shared_server):
    _, _, sockets = seat_three_guests(shared_server)
    start_match(sockets)
    socket, version = sockets[0], sockets[0].wait_until_idle()["version"]
    large = json.dumps({"type": "chat", "text": "茶" * 1400}, ensure_ascii=False)
    for frame, code in [("{", "bad_message"), (b"\0", "bad_message"), (large, "frame_too_large")]:
        socket.connection.send(frame)
        error = socket.wait_for_frame("error")
        assert error["error"] == code
    assert "4096 bytes" in error["message"]
    assert socket.wait_until_idle()["version"] == version
    assert play_match(sockets, choose_any_move, plies=2)["ply"] == 2


def test_a_move_sent_twice_is_played_once(shared_server):
    _, _, sockets = seat_three_guests(shared_server)
    start_match(sockets)
    mover = sockets[sockets[0].match["turn"]]
    mover.move("pass")
    mover.move("pass")
    mover.wait_until_idle()
    assert mover.match["ply"] == 1


def test_a_flood_is_refused_and_the_socket_stays_open(shared_server):
    _, _, (flooder, other, _) = seat_three_guests(shared_server)
    for _ in range(200):
        flooder.send("ping")
    error = flooder.wait_for_frame("error")
    assert (error["error"], "30 commands" in error["message"]) == ("too_many_commands", True)
    other.send("chat", text="still here")
    wait_until(lambda: flooder.receive()["type"] == "chat", seconds=60)


def test_a_leaver_pays_the_penalty_and_the_computer_finishes_the_hand(shared_server):
    _, guests, sockets = seat_three_guests(shared_server)
    start_match(sockets)
    sockets[2].send("leave")
    assert sockets[2].wait_for_close() == 1000
    for socket in sockets[:2]:
        socket.send("auto", on=True)
    end = sockets[0].wait_for_state(lambda state: state["phase"] == "finished")
    assert end["seats"][2] is None
    entries = [(entry["reason"], entry["amount"]) for entry in guests[2].ledger()]
    assert entries == [("match", 10 * end["match"]["scores"][2]), ("leave", -20), ("signup", 1000)]


def test_the_clock_moves_for_a_silent_player_and_then_the_computer_does(shared_server):
    guest = shared_server.create_guest()
    socket = guest.join(guest.open_table(turn_seconds=1))
    for kind in ("add_bot", "add_bot", "ready"):
        socket.send(kind)
    socket.wait_for_state(lambda state: state["seats"][0]["auto"])
    assert (
        sum(socket.wait_for_state(lambda state: state["phase"] == "finished")["match"]["scores"])
        == 0
    )


def test_a_refused_socket_is_told_why_in_its_language(shared_server):
    guest = shared_server.create_guest()
    code = guest.open_table(max_watchers=0)
    assert SocketClient(shared_server, f"/ws/tables/{code}").wait_for_disconnect() == (
        "login_required",
        4401,
    )
    assert shared_server.create_guest().connect(f"{code}?watch=1").wait_for_disconnect() == (
        "too_many_watchers",
        4429,
    )
    for _ in range(8):
        guest.join(code)
    assert guest.connect(code).wait_for_disconnect() == ("too_many_sockets", 4429)
    chinese = SocketClient(
        shared_server, "/ws/tables/000000", {**guest.headers, "Accept-Language": "zh-CN"}
    )
    assert chinese.wait_for_frame("error")["message"] == "没有这个桌号。"


def test_a_cookie_counts_only_from_our_own_origin(shared_server):
    code = shared_server.create_guest().open_table()
    key = shared_server.shell(
        "from django.test import Client; from accounts.models import User\n"
        "client = Client(); client.force_login(User.objects.create_user('cookie'))\n"
        "print(client.session.session_key)"
    )
    cookie, path = {"Cookie": f"sessionid={key.strip()}"}, f"/ws/tables/{code}"
    assert (
        SocketClient(shared_server, path, {**cookie, "Origin": shared_server.url}).wait_for_frame(
            "state"
        )["seat"]
        == 0
    )
    for origin in (
        {},
        {"Origin": "null"},
        {"Origin": f"http://127.0.0.1:{shared_server.port + 1}"},
    ):
        with pytest.raises(InvalidStatus, match=r"40[03]"):
            SocketClient(shared_server, path, {**cookie, **origin})


def test_a_ban_closes_the_sockets_and_frees_the_seat(shared_server):
    code, guests, sockets = seat_three_guests(shared_server)
    shared_server.shell(
        "from accounts.models import User; from accounts.moderation.bans import set_banned\n"
        f"set_banned(User.objects.filter(username={guests[1].name!r}), True)"
    )
    assert (
        sockets[1].wait_for_disconnect()
        == guests[1].connect(code).wait_for_disconnect()
        == ("banned", 4403)
    )
    sockets[0].wait_for_state(lambda state: state["seats"][2] and state["seats"][1] is None)


def test_the_lobby_lists_public_tables_as_they_change(shared_server):
    lobby, guest = SocketClient(shared_server, "/ws/lobby"), shared_server.create_guest()
    private, public = guest.open_table(public=False), guest.open_table()
    guest.join(public)
    wait_until(lambda: guest.name in json.dumps(lobby.wait_for_frame("tables")))
    assert not any(private in text for text in lobby.raw_frames)


@pytest.mark.parametrize("body", [b" " * (2**20 + 1), [b" " * 2**19] * 9], ids=["sized", "chunked"])
def test_a_large_body_is_refused(shared_server, body):
    status, answer = shared_server.request("/api/guests", body)
    assert (status, answer["message"]) == (413, "A request may have at most 1048576 bytes.")


@pytest.mark.slow
def test_an_empty_table_closes_with_no_socket_to_wake_it(start_server):
    server = start_server(TEAHOUSE_EMPTY_SECONDS="0.1")
    guest = server.create_guest()
    code = guest.open_table()
    wait_until(lambda: not guest.get("/api/tables")["tables"])
    assert guest.connect(code).wait_for_disconnect() == ("no_such_table", 4404)


def test_a_board_match_is_settled_by_resignation_and_its_record_says_so(shared_server):
    guests = [shared_server.create_guest(), shared_server.create_guest()]
    code = guests[0].open_table(game="gomoku")
    sockets = [guest.join(code) for guest in guests]
    start_match(sockets)
    play_match(sockets, lambda view: "H8", plies=1)
    sockets[1].send("resign")
    match = sockets[0].wait_for_state(lambda state: state["phase"] == "finished")["match"]
    record = guests[0].get(f"/api/matches/{match['id']}")
    assert (record["moves"], record["ending"]) == (["h8"], {"kind": "resign", "seat": 1})
    assert "proof" not in record
    assert [guest.get("/api/me")["points"] for guest in guests] == [1040, 990]


def test_a_match_on_one_screen_moves_no_points(shared_server):
    guest = shared_server.create_guest()
    socket = guest.join(guest.open_table(game="wuhu", one_screen=True))
    start_match([socket])
    socket.send("resign")
    assert socket.wait_for_state(lambda state: state["phase"] == "finished")["match"]["scores"] == [
        -1,
        1,
    ]
    assert [entry["reason"] for entry in guest.ledger()] == ["signup"]


@pytest.mark.parametrize("cap", [None, 0])
def test_someone_who_is_removed_is_told_why(shared_server, cap):
    code, guests, sockets = seat_three_guests(shared_server, max_watchers=cap)
    sockets[0].send("remove", seat=2)
    assert sockets[2].wait_for_frame("error")["error"] == "removed"
    assert guests[2].connect(code).wait_for_frame("error")["error"] == "removed"
    if cap == 0:
        assert sockets[2].wait_for_close() == 4403
    else:
        assert sockets[2].state["seat"] is None


def test_a_table_with_a_new_creator_no_longer_counts_against_the_first(shared_server):
    guest, friend = shared_server.create_guest(), shared_server.create_guest()
    code, *_ = (guest.open_table() for _ in range(5))
    mine, theirs = guest.join(code), friend.join(code)
    mine.send("leave")
    theirs.wait_for_state(lambda state: state["creator"])
    assert guest.open_table()


def test_the_lobbys_socket_has_the_same_limits(shared_server):
    lobby = SocketClient(shared_server, "/ws/lobby")
    lobby.connection.send("x" * 5000)
    assert lobby.wait_for_frame("error")["error"] == "frame_too_large"


def test_only_someone_who_was_there_can_report_a_line_and_only_a_real_one(shared_server):
    code, guests, sockets = seat_three_guests(shared_server)
    sockets[0].send("chat", text="hello")
    line, path = sockets[0].wait_for_frame("chat")["id"], f"/api/tables/{code}/reports"
    assert (
        shared_server.request(path, {"line": line}, shared_server.create_guest().headers)[0] == 404
    )
    assert shared_server.request(path, {"line": line + 1}, guests[1].headers)[0] == 404
    assert [
        shared_server.request(path, {"line": line}, guests[1].headers)[0] for _ in range(2)
    ] == [
        201,
        201,
    ]
