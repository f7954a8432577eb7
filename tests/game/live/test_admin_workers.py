"""The admin's actions, sent to one worker on PostgreSQL while people play on two."""

import json
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlencode
from uuid import uuid4

import psycopg
import pytest

from tests.support.client import start_match
from tests.support.server import Server
from tests.support.services import Redis, wait_until

pytestmark = pytest.mark.slow

LOG_IN = """
from django.test import Client
from accounts.models import User
client = Client()
client.force_login(User.objects.create_superuser("root"))
print(client.cookies["sessionid"].value)
"""
CSRF = "c" * 32


class Site:
    def __init__(self, workers, database):
        self.workers, self.database = workers, database
        self._cookie = f"sessionid={workers[0].shell(LOG_IN).strip()}; csrftoken={CSRF}"

    def column(self, select, *values):
        return [value for (value,) in self.database.execute(select, values)]

    def id_of(self, guest):
        return self.column("SELECT id FROM accounts_user WHERE username = %s", guest.name)[0]

    def act(self, listing, action, *keys, worker=0, **fields):
        form = {"action": action, "_selected_action": keys, "request_id": uuid4(), "note": "spam"}
        body = urlencode(form | fields, doseq=True).encode()
        headers = {"Cookie": self._cookie, "X-CSRFToken": CSRF}
        status, page = self.workers[worker].request(f"/admin/{listing}/", body, headers)
        assert (status, 'id="changelist"' in page) == (200, True), page

    def on_both_workers_at_once(self, *args, **fields):
        with ThreadPoolExecutor() as pool:
            list(pool.map(lambda n: self.act(*args, worker=n % 2, **fields), range(4)))

    def seat_two(self, *names):
        """The first plays through the worker that the admin does not use."""
        guests = [self.workers[0].create_guest(name) for name in names or (None, None)]
        code = guests[0].open_table(game="gomoku", turn_seconds=0, public=True)
        sockets = [guests[0].join(code, self.workers[1]), guests[1].join(code)]
        start_match(sockets)
        return code, guests, sockets


@pytest.fixture(scope="module")
def shared_server(postgres, tmp_path_factory):
    data, url = tmp_path_factory.mktemp("workers"), postgres.create_database()
    with (
        Redis(data) as redis,
        Server(data, DATABASE_URL=url, REDIS_URL=redis.url) as daphne,
        Server(data, "--server", "uvicorn", DATABASE_URL=url, REDIS_URL=redis.url) as uvicorn,
        psycopg.connect(url, autocommit=True) as database,
    ):
        yield Site([daphne, uvicorn], database)
        daphne.run("audit")
        assert "Traceback" not in daphne.output + uvicorn.output


def report(shared_server, code, guest, socket):
    line = {"line": socket.wait_for_frame("chat")["id"]}
    assert (
        shared_server.workers[0].request(f"/api/tables/{code}/reports", line, guest.headers)[0]
        == 201
    )
    return shared_server.column("SELECT max(id) FROM game_chatreport")[0]


def test_a_mute_a_new_name_and_a_ban_reach_the_other_worker(shared_server):
    code, (loud, calm), (louds, calms) = shared_server.seat_two()
    louds.send("chat", text="rude")
    reported = report(shared_server, code, calm, calms)
    shared_server.act("game/chatreport", "mute", reported, hours=1)
    shared_server.act("accounts/user", "rename", shared_server.id_of(loud), name="quiet")
    for socket in (louds, calms):
        socket.wait_for_state(lambda state: state["seats"][0]["name"] == "quiet")
    assert louds.send_expecting_error("chat", text="hear me") == "chat_muted"
    shared_server.act("game/chatreport", "ban", reported, note="Rude in chat", days=1)
    farewell = louds.wait_for_frame("error")
    assert (farewell["error"], "Rude in chat" in farewell["message"]) == ("banned", True)
    assert calms.wait_for_state(lambda state: state["match"]["scores"])["match"]["scores"] == [
        -1,
        1,
    ]


def test_revoked_tokens_close_sockets_on_both_workers(shared_server):
    _, guests, sockets = shared_server.seat_two()
    shared_server.act("accounts/user", "revoke_tokens", *map(shared_server.id_of, guests))
    assert [socket.wait_for_disconnect() for socket in sockets] == [("bad_token", 4401)] * 2


def test_a_table_closed_on_both_workers_at_once_closes_once_and_costs_nothing(shared_server):
    code, guests, sockets = shared_server.seat_two()
    (table,) = shared_server.column("SELECT id FROM game_table WHERE code = %s", code)
    shared_server.on_both_workers_at_once("game/table", "close", table)
    assert [socket.wait_for_disconnect() for socket in sockets] == [("table_closed", 4410)] * 2
    events = shared_server.column(
        "SELECT data::json ->> 'type' FROM game_event WHERE table_id = %s", table
    )
    assert events.count("Closed") == 1
    assert [guest.get("/api/me")["points"] for guest in guests] == [1000, 1000]


def test_a_void_and_an_adjustment_sent_to_both_workers_at_once_count_once(shared_server):
    _, guests, (losers, winners) = shared_server.seat_two()
    losers.send("resign")
    match = winners.wait_for_state(lambda state: state["match"]["scores"])["match"]["id"]
    assert guests[0].get("/api/me")["points"] == 990
    shared_server.on_both_workers_at_once("game/match", "void", match)
    players, once = map(shared_server.id_of, guests), uuid4()
    shared_server.on_both_workers_at_once(
        "accounts/user", "adjust_points", *players, amount=7, request_id=once
    )
    assert [guest.get("/api/me")["points"] for guest in guests] == [1007, 1007]


def test_a_deleted_players_name_leaves_the_live_table_on_both_workers_and_the_database(
    shared_server,
):
    code, (gone, stays), (gones, staying) = shared_server.seat_two("Taiji", "north")
    watcher = shared_server.workers[0].create_guest()
    watching = watcher.join(code, shared_server.workers[1])
    gones.send("chat", text="rude")
    reported, user = report(shared_server, code, stays, staying), shared_server.id_of(gone)
    shared_server.act("accounts/user", "erase", user)
    assert gones.wait_for_disconnect() == ("bad_token", 4401)
    for socket in (staying, watching):
        socket.wait_for_state(lambda state: state["match"]["players"][0]["name"] == f"#{user}")
    for worker in shared_server.workers:
        later = watcher.join(code, worker)
        assert later.wait_for_frame("chat").items() >= {"name": f"#{user}", "text": "rude"}.items()
        assert "Taiji" not in json.dumps(later.raw_frames)
    wait_until(lambda: not shared_server.column("SELECT id FROM game_pendingerasure"))
    tables = shared_server.column("SELECT tablename FROM pg_tables WHERE schemaname = 'public'")
    rows = [
        row for table in tables for row in shared_server.column(f"SELECT t::text FROM {table} t")
    ]
    assert [row for row in rows if "taiji" in row.lower()] == []
    assert shared_server.column("SELECT text FROM game_chatreport WHERE id = %s", reported) == [
        "rude"
    ]
