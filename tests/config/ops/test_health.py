"""The health check, metrics and log of a server whose PostgreSQL or Redis really fails."""

import json
import re

import psycopg
import pytest

from tests.support.client import seat_three_guests, start_match
from tests.support.server import Server
from tests.support.services import Redis, wait_until

OK = (200, {"status": "ok"})
TOKEN = {"Authorization": "Bearer for-prometheus"}


@pytest.fixture(scope="module")
def deployment(tmp_path_factory, postgres):
    data, url = tmp_path_factory.mktemp("deployment"), postgres.create_database()
    variables = {"TEAHOUSE_LOG_FORMAT": "json", "TEAHOUSE_METRICS_TOKEN": "for-prometheus"}
    with (
        Redis(data) as redis,
        Server(data, DATABASE_URL=url, REDIS_URL=redis.url, **variables) as server,
        psycopg.connect(url, autocommit=True) as database,
    ):
        yield server, redis, database


def wait_for_health(server, expected):
    wait_until(lambda: server.request("/healthz") == expected)


def start_bidding(server):
    code, _, sockets = seat_three_guests(server)
    start_match(sockets)
    return code, sockets[sockets[0].match["turn"]]


def test_without_redis_it_is_degraded_and_playable(deployment):
    server, redis, _ = deployment
    redis.stop()
    wait_for_health(server, (200, {"status": "degraded", "cause": "Redis cannot be reached"}))
    assert 'teahouse_redis_up{worker="0"} 0' in server.request("/metrics", headers=TOKEN)[1]
    start_bidding(server)
    redis.start()
    wait_for_health(server, OK)


def test_a_commit_that_hangs_is_reported_although_the_database_answers(deployment):
    server, _, database = deployment
    _, mover = start_bidding(server)
    # An ordinary lock would time out.
    database.execute(
        "CREATE FUNCTION hang() RETURNS trigger LANGUAGE plpgsql SET lock_timeout = 0 AS"
        " $$ BEGIN PERFORM pg_advisory_xact_lock(1); RETURN NULL; END $$;"
        "CREATE TRIGGER hang BEFORE INSERT ON game_event EXECUTE FUNCTION hang()"
    )
    with database.transaction():
        database.execute("SELECT pg_advisory_xact_lock(1)")
        mover.move("bid 3")
        wait_for_health(server, (503, {"status": "the commit queue is stuck"}))
    mover.wait_for_state(lambda state: state["match"]["ply"] == 1)
    assert server.request("/healthz") == OK


def test_a_database_that_does_not_answer_is_reported_without_waiting_for_it(deployment):
    server, _, database = deployment
    with database.transaction():
        database.execute("LOCK game_pulse")
        wait_for_health(server, (503, {"status": "the database cannot be reached"}))
    wait_for_health(server, OK)


def test_a_database_that_takes_heartbeats_but_no_moves_is_reported(deployment):
    server, _, database = deployment
    _, mover = start_bidding(server)
    database.execute(
        "CREATE FUNCTION fail_disk_full() RETURNS trigger LANGUAGE plpgsql AS"
        " $$ BEGIN RAISE disk_full; END $$;"
        "CREATE TRIGGER disk_full BEFORE INSERT ON game_event EXECUTE FUNCTION fail_disk_full()"
    )
    mover.move("bid 3")
    assert mover.wait_for_frame("error")["error"] == "unavailable"
    assert server.request("/healthz") == (503, {"status": "the database does not store moves"})
    database.execute("DROP TRIGGER disk_full ON game_event")
    mover.move("bid 3")
    mover.wait_for_state(lambda state: state["match"]["ply"] == 1)
    assert server.request("/healthz") == OK


def test_errors_that_quote_a_deal_a_login_or_a_password_link_are_logged_without_them(deployment):
    server, _, database = deployment
    _, guests, sockets = seat_three_guests(server)
    database.execute(
        "CREATE FUNCTION quote_row() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN"
        " RAISE 'hunter2 %', NEW; END $$;"
        "CREATE TRIGGER quote_row BEFORE INSERT ON game_event FOR EACH ROW"
        " WHEN (NEW.data LIKE '%MatchStarted%') EXECUTE FUNCTION quote_row();"
        "ALTER TABLE accounts_token ADD CONSTRAINT no_tokens CHECK (false) NOT VALID;"
        "ALTER TABLE accounts_user RENAME password TO gone"
    )
    try:
        for socket in sockets[:2]:
            socket.send("ready")
            socket.wait_until_idle()
        assert sockets[2].send_expecting_error("ready") == "unavailable"
        server.request("/accounts/password/reset/MQ/hunter2/?code=hunter2")
    finally:
        database.execute("ALTER TABLE accounts_user RENAME gone TO password")
    assert server.request("/api/guests", {})[0] >= 500
    database.execute(
        "DROP TRIGGER quote_row ON game_event; ALTER TABLE accounts_token DROP CONSTRAINT no_tokens"
    )

    lines = [json.loads(line) for line in server.output.splitlines()]
    assert all(line.keys() >= {"time", "level", "logger", "process", "message"} for line in lines)
    messages = [line["message"] for line in lines]
    assert any("SQLSTATE P0001" in message for message in messages)
    assert "Internal Server Error: /accounts/password/reset/[hidden]" in messages
    [failure] = [line for line in lines if "no_tokens" in line.get("error", "")]
    assert "in issue_token" in failure["traceback"]
    for secret in ("hunter2", "Failing row", "hands", *(guest.token for guest in guests)):
        assert secret not in server.output
    assert not re.search(r"\b[3-9TJQKA2][dchs] [3-9TJQKA2][dchs]\b|[0-9a-f]{32}", server.output)
