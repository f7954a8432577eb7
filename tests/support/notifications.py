"""Send notifications to a running server's users, and listen for them."""

import json
import sqlite3
from contextlib import closing
from datetime import UTC, datetime, timedelta

from tests.support.client import SocketClient

_INSERT = """
INSERT INTO accounts_notification
    (user_id, kind, key, template, "values", url, read, created_at, expires_at)
SELECT id, ?, ?, ?, ?, ?, 0, ?, ? FROM accounts_user WHERE username = ?"""


def store_notification(server, name, kind="review", url="/leaderboard/", text="Come and see."):
    """Store one straight into the server's SQLite file, as another process would."""
    now = datetime.now(UTC).replace(tzinfo=None)
    ends = str(now + timedelta(minutes=10)) if kind == "round" else None
    with closing(sqlite3.connect(server.data / "teahouse.sqlite3", timeout=20)) as db, db:
        db.execute(_INSERT, (kind, str(now), text, json.dumps({}), url, str(now), ends, name))


def listen(client, server=None, query=""):
    """Open the client's `/ws/me`, and wait until the server has accepted it."""
    socket = SocketClient(server or client.server, f"/ws/me{query}", client.headers)
    if not query:
        socket.wait_until_idle()
    return socket
