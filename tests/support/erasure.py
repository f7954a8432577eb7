"""Finish erasing deleted accounts without a server, and search for what is left of them."""

import json

from django.contrib.sessions.models import Session
from django.db import connection
from django.db.models import F

from game.models import PendingErasure
from game.storage import erasure


def finish_erasures():
    """Run the background step until it is done, and return how many rounds that took."""
    PendingErasure.objects.update(created_at=F("created_at") - erasure.LATE_SOCKETS)
    for rounds in range(100):
        if not PendingErasure.objects.exists():
            return rounds
        erasure.run_erasure_batch()
    raise AssertionError("the names were never removed")


def find_db_tables_containing(*texts):
    """Return the database tables that hold any of the texts, even JSON-escaped or in a session."""
    dump = {"sessions": str([session.get_decoded() for session in Session.objects.all()])}
    with connection.cursor() as cursor:
        for table in connection.introspection.table_names():
            cursor.execute(f"SELECT * FROM {connection.ops.quote_name(table)}")
            dump[table] = " ".join(_to_text(cell) for row in cursor.fetchall() for cell in row)
    spellings = {s.lower() for text in texts for s in (text, json.dumps(text).strip('"'))}
    return {table for table, rows in dump.items() if any(s in rows.lower() for s in spellings)}


def _to_text(cell):
    return cell.decode(errors="replace") if isinstance(cell, bytes) else str(cell)
