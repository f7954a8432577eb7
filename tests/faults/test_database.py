"""The database restarted, locked, and out of disk.

A disk is "full" when the system refuses a process every write to a file (RLIMIT_FSIZE).
"""

import sqlite3
import subprocess
from contextlib import closing, suppress

import psutil
import psycopg
import pytest

from tests.support.client import start_match
from tests.support.services import find_program, wait_until


def limit_file_size(pid, size, user=None):
    command = [find_program("prlimit"), f"--pid={pid}", f"--fsize={size}:"]
    return subprocess.run(command, user=user).returncode == 0


@pytest.mark.slow
def test_sqlite_locked_and_then_out_of_disk(start_traffic):
    traffic = start_traffic()

    with closing(sqlite3.connect(traffic.servers[0].data / "teahouse.sqlite3", 30)) as writer:
        writer.execute("BEGIN IMMEDIATE")
        traffic.expect_refusals()
    traffic.wait_for_moves()

    assert all(limit_file_size(server.process.pid, 0) for server in traffic.servers)
    traffic.expect_refusals()
    assert all(limit_file_size(server.process.pid, "unlimited") for server in traffic.servers)
    traffic.wait_for_moves()
    traffic.finish_and_verify()


@pytest.mark.slow
def test_postgres_restarted_and_then_out_of_disk(start_traffic, postgres):
    traffic = start_traffic(postgres.create_database())

    postgres.stop()
    try:
        traffic.expect_refusals()
        assert traffic.servers[0].request("/healthz")[0] == 503
    finally:
        postgres.start()
    traffic.wait_for_moves()

    master = postgres.postmaster
    try:
        assert limit_file_size(master.pid, 0, postgres.user)
        with suppress(psutil.NoSuchProcess):
            for child in master.children():
                limit_file_size(child.pid, 0, postgres.user)
        traffic.expect_refusals()
    finally:
        # PostgreSQL usually gives up by itself when it cannot write its log.
        with suppress(subprocess.CalledProcessError):
            postgres.stop()
        postgres.start()
    traffic.wait_for_moves()
    traffic.finish_and_verify()


@pytest.mark.slow
def test_postgres_locked_while_the_sites_clock_runs_on(start_traffic, postgres):
    traffic = start_traffic(url := postgres.create_database())
    for lock in ("LOCK TABLE game_event", "SELECT FROM game_table ORDER BY id FOR UPDATE"):
        with psycopg.connect(url) as holder:
            holder.execute(lock)
            traffic.expect_refusals()
        traffic.wait_for_moves()
    traffic.finish_and_verify()


def test_a_deadlock_costs_no_move(start_server, postgres):
    server = start_server(DATABASE_URL=(url := postgres.create_database()))
    loser, winner = server.create_guest(), server.create_guest()
    code = loser.open_table(game="gomoku")
    sockets = [loser.join(code), winner.join(code)]
    start_match(sockets)
    with psycopg.connect(url) as rival:
        # PostgreSQL rolls back whichever side notices the deadlock, which must be the server.
        rival.execute("SET deadlock_timeout = '1min'")
        rival.execute("SELECT FROM accounts_balance FOR UPDATE")
        sockets[0].send("resign")
        # Longer than a batch waits, so the change has moved to the blocked queue.
        waiting = "SELECT 1 FROM pg_locks WHERE waitstart < clock_timestamp() - interval '0.3 s'"
        wait_until(lambda: rival.execute(waiting).fetchone())
        rival.execute("SELECT FROM game_table FOR UPDATE")
    sockets[0].wait_for_state(lambda state: state["phase"] == "finished")
    assert [entry["amount"] for entry in loser.ledger()] == [-10, 1000]
