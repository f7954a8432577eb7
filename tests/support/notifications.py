"""Send notifications to a running server's users, and listen for them."""

import sqlite3
from contextlib import closing
from datetime import UTC, datetime, timedelta

from tests.support.client import SocketClient

_INSERT = """
INSERT INTO accounts_notification
    (user_id, kind, key, template, "values", url, read, pushed, created_at, expires_at)
SELECT id, ?, ?, ?, '{}', ?, 0, 0, ?, ? FROM accounts_user WHERE username = ?"""


def store_notification(server, name, kind="review", url="/leaderboard/", text="Come and see."):
    """Store one straight into the server's database, as another process would."""
    now = datetime.now(UTC).replace(tzinfo=None)
    ends = str(now + timedelta(minutes=10)) if kind == "round" else None
    execute_sql(server, _INSERT, kind, str(now), text, url, str(now), ends, name)


def execute_sql(server, statement, *values):
    with closing(sqlite3.connect(server.data / "teahouse.sqlite3", timeout=20)) as db, db:
        return db.execute(statement, values).fetchall()


def listen(client, server=None, query=""):
    """Open the client's `/ws/me`, and wait until the server has accepted it."""
    socket = SocketClient(server or client.server, f"/ws/me{query}", client.headers)
    if not query:
        socket.wait_until_idle()
    return socket


def befriend(client, other):
    for asker, asked in ((client, other), (other, client)):
        status, answer = asker.server.request(
            "/api/me/friends", {"name": asked.name}, asker.headers
        )
        assert status == 200, answer
