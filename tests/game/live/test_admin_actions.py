"""The admin's actions, on PostgreSQL, while people play on two workers."""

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


class TwoWorkerSite:
    def __init__(self, workers, database):
        self.workers, self.database = workers, database
        self._cookie = f"sessionid={workers[0].shell(LOG_IN).strip()}; csrftoken={CSRF}"

    def select_column(self, query, *values):
        return [value for (value,) in self.database.execute(query, values)]

    def get_user_id(self, guest):
        return self.select_column("SELECT id FROM accounts_user WHERE username = %s", guest.name)[0]

    def run_action(self, model_path, action, *keys, worker=0, **fields):
        form = {"action": action, "_selected_action": keys, "request_id": uuid4(), "note": "spam"}
        body = urlencode(form | fields, doseq=True).encode()
        headers = {"Cookie": self._cookie, "X-CSRFToken": CSRF}
        status, page = self.workers[worker].request(f"/admin/{model_path}/", body, headers)
        assert (status, 'id="changelist"' in page) == (200, True), page

    def run_action_on_both_workers(self, *args, **fields):
        with ThreadPoolExecutor() as pool:
            list(pool.map(lambda n: self.run_action(*args, worker=n % 2, **fields), range(4)))

    def seat_two(self, *names):
        """Start a match whose first player is on the worker that the admin does not use."""
        guests = [self.workers[0].create_guest(name) for name in names or (None, None)]
        code = guests[0].open_table(game="gomoku", turn_seconds=0, public=True)
        sockets = [guests[0].join(code, self.workers[1]), guests[1].join(code)]
        start_match(sockets)
        return code, guests, sockets


@pytest.fixture(scope="module")
def site(postgres, tmp_path_factory):
    data, url = tmp_path_factory.mktemp("workers"), postgres.create_database()
    with (
        Redis(data) as redis,
        Server(data, DATABASE_URL=url, REDIS_URL=redis.url) as daphne,
        Server(data, "--server", "uvicorn", DATABASE_URL=url, REDIS_URL=redis.url) as uvicorn,
        psycopg.connect(url, autocommit=True) as database,
    ):
        yield TwoWorkerSite([daphne, uvicorn], database)
        daphne.run("audit")
        assert "Traceback" not in daphne.output + uvicorn.output


def report_chat(site, code, guest, socket):
    line = {"line": socket.wait_for_frame("chat")["id"]}
    assert site.workers[0].request(f"/api/tables/{code}/reports", line, guest.headers)[0] == 201
    return site.select_column("SELECT max(id) FROM game_chatreport")[0]


def test_a_mute_a_new_name_and_a_ban_reach_the_other_worker(site):
    code, (loud, calm), (loud_socket, calm_socket) = site.seat_two()
    loud_socket.send("chat", text="rude")
    reported = report_chat(site, code, calm, calm_socket)
    site.run_action("game/chatreport", "mute", reported, hours=1)
    site.run_action("accounts/user", "rename", site.get_user_id(loud), name="quiet")
    for socket in (loud_socket, calm_socket):
        socket.wait_for_state(lambda state: state["seats"][0]["name"] == "quiet")
    assert loud_socket.send_expecting_error("chat", text="hear me") == "chat_muted"
    site.run_action("game/chatreport", "ban", reported, note="Rude in chat", days=1)
    error = loud_socket.wait_for_frame("error")
    assert (error["error"], "Rude in chat" in error["message"]) == ("banned", True)
    assert calm_socket.wait_for_state(lambda state: state["match"]["scores"])["match"][
        "scores"
    ] == [
        -1,
        1,
    ]


def test_revoked_tokens_close_sockets_on_both_workers(site):
    _, guests, sockets = site.seat_two()
    site.run_action("accounts/user", "revoke_tokens", *map(site.get_user_id, guests))
    assert [socket.wait_for_disconnect() for socket in sockets] == [("bad_token", 4401)] * 2


def test_a_table_closed_on_both_workers_at_once_closes_once_and_costs_nothing(site):
    code, guests, sockets = site.seat_two()
    (table,) = site.select_column("SELECT id FROM game_table WHERE code = %s", code)
    site.run_action_on_both_workers("game/table", "close", table)
    assert [socket.wait_for_disconnect() for socket in sockets] == [("table_closed", 4410)] * 2
    events = site.select_column(
        "SELECT data::json ->> 'type' FROM game_event WHERE table_id = %s", table
    )
    assert events.count("Closed") == 1
    assert [guest.get("/api/me")["points"] for guest in guests] == [1000, 1000]


def test_a_void_and_an_adjustment_sent_to_both_workers_at_once_count_once(site):
    _, guests, (loser_socket, winner_socket) = site.seat_two()
    loser_socket.send("resign")
    match = winner_socket.wait_for_state(lambda state: state["match"]["scores"])["match"]["id"]
    assert guests[0].get("/api/me")["points"] == 990
    site.run_action_on_both_workers("game/match", "void", match)
    players, request_id = map(site.get_user_id, guests), uuid4()
    site.run_action_on_both_workers(
        "accounts/user", "adjust_points", *players, amount=7, request_id=request_id
    )
    assert [guest.get("/api/me")["points"] for guest in guests] == [1007, 1007]


def test_a_deleted_players_name_leaves_the_live_table_on_both_workers_and_the_database(
    site,
):
    code, (gone, stays), (gone_socket, stays_socket) = site.seat_two("Taiji", "north")
    watcher = site.workers[0].create_guest()
    watcher_socket = watcher.join(code, site.workers[1])
    gone_socket.send("chat", text="rude")
    reported, user = report_chat(site, code, stays, stays_socket), site.get_user_id(gone)
    site.run_action("accounts/user", "erase", user)
    assert gone_socket.wait_for_disconnect() == ("bad_token", 4401)
    for socket in (stays_socket, watcher_socket):
        socket.wait_for_state(lambda state: state["match"]["players"][0]["name"] == f"#{user}")
    for worker in site.workers:
        later = watcher.join(code, worker)
        assert later.wait_for_frame("chat").items() >= {"name": f"#{user}", "text": "rude"}.items()
        assert "Taiji" not in json.dumps(later.raw_frames)
    wait_until(lambda: not site.select_column("SELECT id FROM game_pendingerasure"))
    tables = site.select_column("SELECT tablename FROM pg_tables WHERE schemaname = 'public'")
    rows = [row for table in tables for row in site.select_column(f"SELECT t::text FROM {table} t")]
    assert [row for row in rows if "taiji" in row.lower()] == []
    assert site.select_column("SELECT text FROM game_chatreport WHERE id = %s", reported) == [
        "rude"
    ]
