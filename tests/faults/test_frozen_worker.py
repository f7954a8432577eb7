"""One of two workers is stopped with SIGSTOP, and later wakes."""

import signal
import time
from contextlib import contextmanager

import psutil
import psycopg
import pytest

from game.live.postgres import APPLICATION_NAME
from tests.support.client import create_member_clients, start_match
from tests.support.services import wait_until

pytestmark = pytest.mark.slow

RECOVERY_TIMEOUT = 10
TURN_SECONDS = 5

_CREATE_GATE = """
CREATE FUNCTION gate() RETURNS trigger LANGUAGE plpgsql SET lock_timeout = 0 AS $$ BEGIN
    IF current_setting('test.victim', true) = 'on' THEN PERFORM pg_advisory_xact_lock(1); END IF;
    RETURN NULL;
END $$;
CREATE TRIGGER gate BEFORE INSERT OR UPDATE ON {table} EXECUTE FUNCTION gate()
"""
# While the gate is shut, the healthy worker's tally fails, which leaves the match to the victim.
_LEAVE_TALLY_TO_VICTIM = """
CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
    ASSERT current_setting('test.victim', true) = 'on' OR pg_try_advisory_xact_lock(1);
    RETURN NULL;
END $$;
CREATE TRIGGER refuse BEFORE INSERT ON accounts_standing EXECUTE FUNCTION refuse()
"""


class TwoWorkerSite:
    def __init__(self, start_server, redis, url):
        self.url = url
        self.healthy = start_server(DATABASE_URL=url, REDIS_URL=redis.url)
        self.victim = start_server(
            DATABASE_URL=f"{url}?options=-ctest.victim%3Don", REDIS_URL=redis.url
        )

    def create_members(self):
        names = ["north", "south", "east", "west", "first", "second"]
        return create_member_clients(self.healthy, names)

    def start_gomoku(self, first_on, second_on, players=None, **terms):
        players = players or [self.healthy.create_guest(), self.healthy.create_guest()]
        code = players[0].open_table(game="gomoku", **{"turn_seconds": 60, **terms})
        sockets = [players[0].join(code, first_on), players[1].join(code, second_on)]
        start_match(sockets)
        return code, players, sockets

    @contextmanager
    def frozen(self):
        self.victim.process.send_signal(signal.SIGSTOP)
        try:
            # On a busy machine it runs on for a moment, which is enough to commit.
            wait_until(lambda: psutil.Process(self.victim.process.pid).status() == "stopped")
            yield
        finally:
            self.victim.process.send_signal(signal.SIGCONT)

    @contextmanager
    def frozen_while_writing(self, table, locked_rows, start_write=lambda: None):
        """Freeze the victim inside the transaction that writes to `table`, by means of a trigger.

        The healthy worker must have recovered by the end of the block.
        """
        with psycopg.connect(self.url, autocommit=True) as database:
            database.execute(_CREATE_GATE.format(table=table))
            database.execute("SELECT pg_advisory_lock(1)")
            start_write()
            at_gate = "SELECT pid FROM pg_locks WHERE locktype = 'advisory' AND NOT granted"
            [session] = wait_until(lambda: database.execute(at_gate).fetchone())
            with self.frozen():
                database.execute("SELECT pg_advisory_unlock(1)")
                state = "SELECT state FROM pg_stat_activity WHERE pid = %s"
                idle = ("idle in transaction",)
                wait_until(lambda: database.execute(state, [session]).fetchone() == idle)
                with pytest.raises(psycopg.errors.LockNotAvailable):
                    database.execute(f"SELECT FROM {locked_rows} FOR UPDATE NOWAIT")
                began = time.monotonic()
                yield
                wait_until(lambda: self.healthy.request("/healthz")[0] == 200)
                assert time.monotonic() - began < RECOVERY_TIMEOUT
        wait_until(lambda: self.victim.request("/healthz")[0] == 200)

    def assert_audit_passes(self):
        assert "FAILED" not in self.healthy.run("audit")


@pytest.fixture
def site(redis, postgres, start_server):
    return TwoWorkerSite(start_server, redis, postgres.create_database())


def send_with_retry(socket, send, is_done):
    """Send a command until `is_done`, retrying after `unavailable` as a player would."""
    give_up_at = time.monotonic() + RECOVERY_TIMEOUT
    send()
    while not is_done(frame := socket.receive(RECOVERY_TIMEOUT)):
        if frame["type"] == "error":
            assert frame["error"] == "unavailable"
            assert time.monotonic() < give_up_at, "it is still refused"
            time.sleep(0.2)
            send()


def was_stored(socket, shows_it):
    """Return True once a state shows the last command, or False if it is refused."""
    while not shows_it(socket.state):
        if (frame := socket.receive())["type"] == "error":
            assert frame["error"] in ("unavailable", "connection_lost")
            return False
    return True


def move(socket, point):
    ply = socket.match["ply"]
    send_with_retry(socket, lambda: socket.move(point), lambda _: socket.match["ply"] > ply)


def resign(socket):
    send_with_retry(
        socket, lambda: socket.send("resign"), lambda _: socket.state["phase"] == "finished"
    )


def get_match_amounts(player):
    return [entry["amount"] for entry in player.ledger() if entry["reason"] == "match"]


def test_play_goes_on_when_a_worker_freezes_holding_the_clock_row(site):
    _, _, (black, white) = site.start_gomoku(site.healthy, site.healthy)
    with site.frozen_while_writing("game_pulse", "game_pulse"):
        # Opening a table takes the clock's row too, so it shows that the row is free again.
        opener, body = site.healthy.create_guest(), {"game": "gomoku"}
        wait_until(lambda: site.healthy.request("/api/tables", body, opener.headers)[0] == 201)
        move(black, "h8")
        white.wait_for_state(lambda state: state["match"]["ply"] == 1)
        move(white, "h9")
    assert "whose server froze" in site.healthy.output
    site.assert_audit_passes()


def test_play_goes_on_when_a_worker_freezes_holding_the_leaderboard_lock(site):
    members = site.create_members()
    first, second, third = (
        site.start_gomoku(site.healthy, site.healthy, members[n : n + 2])[2][0] for n in (0, 2, 4)
    )

    def count_listed():
        return site.healthy.request("/leaderboard/")[1].count('href="/players/')

    # The site's first tally makes the row that serves as the lock.
    resign(first)
    wait_until(lambda: count_listed() == 2)
    with psycopg.connect(site.url) as database:
        database.execute(_LEAVE_TALLY_TO_VICTIM)
    with site.frozen_while_writing("accounts_standing", "accounts_tally", lambda: resign(second)):
        resign(third)
        wait_until(lambda: count_listed() == 6)
    assert "whose server froze" in site.healthy.output
    assert [get_match_amounts(member) for member in members] == [[-10], [10]] * 3
    site.assert_audit_passes()


def test_play_goes_on_when_a_worker_freezes_holding_a_table_row(site):
    code, (first, _), (black, white) = site.start_gomoku(site.victim, site.healthy)
    _, _, (bystander, _) = site.start_gomoku(site.healthy, site.healthy)
    with site.frozen_while_writing("game_event", "game_table", lambda: black.move("h8")):
        white.send("chat", text="hello")
        bystander.move("h8")
        bystander.wait_for_state(lambda state: state["match"]["ply"] == 1)
        send_with_retry(
            white, lambda: white.send("chat", text="hello?"), lambda f: f["type"] == "chat"
        )
    if not was_stored(black, lambda state: state["match"]["ply"] == 1):
        move(first.join(code, site.victim), "h8")
    assert white.wait_for_state(lambda state: state["match"]["ply"] == 1)["match"]["view"][
        "black"
    ] == ["h8"]
    site.assert_audit_passes()


@pytest.mark.parametrize("opponent_on", ["healthy", "victim"])
def test_a_move_sent_in_time_to_a_frozen_worker_counts(site, opponent_on):
    """The freeze outlasts the turn but not the lease, so only the worker itself knows of it."""
    _, _, (black, white) = site.start_gomoku(
        site.victim, getattr(site, opponent_on), turn_seconds=TURN_SECONDS
    )
    # Real time: the freeze must span the deadline, and last between 3 s (an outage) and 5 s.
    time.sleep(TURN_SECONDS - 2.5)
    with site.frozen():
        black.move("h8")
        time.sleep(3.5)
    seen = white.wait_for_state(lambda state: state["match"]["ply"] or state["phase"] == "finished")
    assert (seen["phase"], seen["match"]["view"]["black"]) == ("playing", ["h8"])


def _stop_in_mid_pipeline(session):
    session.pgconn.enter_pipeline_mode()
    session.pgconn.send_query_params(b"SELECT 1", None)
    session.pgconn.send_flush_request()
    session.pgconn.flush()


def _leave_an_answer_unread(session):
    session.pgconn.send_query(b"SELECT repeat('x', 1000000) FROM generate_series(1, 100)")


@pytest.mark.parametrize(
    ("freeze", "wait"),
    [(_stop_in_mid_pipeline, "ClientRead"), (_leave_an_answer_unread, "ClientWrite")],
)
def test_a_session_that_froze_in_mid_statement_is_ended(start_server, postgres, freeze, wait):
    """PostgreSQL counts it as active, so its limit on idle transactions never applies."""
    server = start_server(DATABASE_URL=(url := postgres.create_database()))
    session = psycopg.connect(url, application_name=APPLICATION_NAME)
    with psycopg.connect(url, autocommit=True) as database:
        session.execute("SELECT FROM game_pulse FOR UPDATE")
        freeze(session)
        state = "SELECT state, wait_event FROM pg_stat_activity WHERE pid = %s"
        pid = [session.info.backend_pid]
        wait_until(lambda: database.execute(state, pid).fetchone() == ("active", wait))
        wait_until(lambda: not database.execute(state, pid).fetchone(), RECOVERY_TIMEOUT)
    session.close()
    wait_until(lambda: server.request("/healthz")[0] == 200, RECOVERY_TIMEOUT)


def test_a_locked_table_does_not_hold_up_the_others_in_its_batch(start_server, postgres):
    server = start_server(DATABASE_URL=(url := postgres.create_database()))
    guest = server.create_guest()
    codes = [guest.open_table() for _ in range(4)]
    locked, *others = [guest.join(code) for code in codes]
    with psycopg.connect(url) as holder:
        holder.execute("SELECT FROM game_table WHERE code = %s FOR UPDATE", codes[:1])
        for _ in range(2):
            for socket in (*others[:1], locked, *others[1:]):
                socket.send("chat", text="hello")
            for socket in others:
                socket.wait_for_frame("chat")
            assert locked.wait_for_frame("error")["error"] == "unavailable"
    send_with_retry(
        locked, lambda: locked.send("chat", text="hello"), lambda frame: frame["type"] == "chat"
    )


def test_commands_have_no_timeouts_and_are_never_ended(start_server, postgres):
    server = start_server(DATABASE_URL=postgres.create_database())
    slow_command = """
import time
from django.db import connection, transaction
with transaction.atomic(), connection.cursor() as cursor:
    cursor.execute("SELECT FROM game_pulse FOR UPDATE")
    time.sleep(6)  # A worker's session would be terminated after about 3 s.
    for name in "lock_timeout", "idle_in_transaction_session_timeout":
        cursor.execute(f"SHOW {name}")
        print(*cursor.fetchone())
"""
    assert server.shell(slow_command).split() == ["0", "0"]
