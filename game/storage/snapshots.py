"""Caches each open table's state, so that loading it replays only the end of its log.

The log stays the truth. A snapshot that cannot be trusted is ignored, and the next one replaces it.
"""

import hashlib
import logging
from collections.abc import Collection, Iterable
from contextlib import suppress
from functools import reduce
from pathlib import Path

import msgspec
from msgspec.structs import replace

from accounts.sql import execute_with_rows, fetch_column
from game.models import Snapshot
from game.rules.refusal import Refusal
from game.tables.events import MatchEnded
from game.tables.pending_change import PendingChange
from game.tables.state import TableState

logger = logging.getLogger(__name__)

MIN_EVENTS = 100
"""A shorter log is quick to replay, and gets no snapshot."""
MAX_EVENTS_BETWEEN = 500
"""Chat and arrivals also lengthen a log, so it gets a snapshot this often even if no match ends."""

# MessagePack, because JSON loses infinity and the difference between the keys 7 and "7".
_DECODER = msgspec.msgpack.Decoder(TableState)
_SELECT = (
    "SELECT game_snapshot.data FROM game_snapshot JOIN game_event USING (table_id, seq, at)"
    " WHERE table_id = %s AND code_hash = %s"
)
_UPSERT = (
    "INSERT INTO game_snapshot (table_id, seq, at, code_hash, data) VALUES {}"
    " ON CONFLICT (table_id) DO UPDATE SET seq = excluded.seq, at = excluded.at,"
    " code_hash = excluded.code_hash, data = excluded.data"
)


def hash_source(game_package: Path) -> str:
    """Hash all the code that decides what state a log gives, and how that state is stored."""
    patterns = ("records/**/*.py", "rules/**/*.py", "tables/**/*.py", "storage/snapshots.py")
    paths = sorted(path for pattern in patterns for path in game_package.glob(pattern))
    return hashlib.sha256(b"".join(path.read_bytes() for path in paths)).hexdigest()


# On import, as an upgrade may replace the files while this process still runs the old code.
CODE_HASH = hash_source(Path(__file__).parents[1])


def read_snapshot(table_id: int) -> TableState | None:
    """Return the table's snapshot, if this code made it and its last event is in the log."""
    for data in fetch_column(_SELECT, table_id, CODE_HASH):
        try:
            return _decode(data)
        except (msgspec.DecodeError, ValueError, TypeError, LookupError, Refusal):
            # Leave out the error's text, which may name hidden cards.
            logger.warning("Table %d has a damaged snapshot, so its log is replayed", table_id)
    return None


def update_snapshots(changes: Iterable[tuple[int, TableState, PendingChange]]) -> None:
    """Store the snapshots that are due, and delete those of tables that close.

    Call it with the tables locked and the changes stored. No redaction can then have come between
    a state and its snapshot.
    """
    rows, closed_ids = [], []
    for table_id, before, change in changes:
        table = change.table
        if table.seq < MIN_EVENTS:
            continue
        if table.closed:
            closed_ids.append(table_id)
        elif _is_due(before, change):
            with suppress(OverflowError):  # An uploaded set-up may hold a number of any size.
                rows.append((table_id, table.seq, change.now, CODE_HASH, _encode(table)))
    if rows:
        execute_with_rows(_UPSERT, "(%s, %s, %s, %s, %s)", rows)
    if closed_ids:
        delete_snapshots(closed_ids)


def delete_snapshots(table_ids: Collection[int]) -> None:
    Snapshot.objects.filter(table__in=table_ids).delete()


def _is_due(before: TableState, change: PendingChange) -> bool:
    if change.table.seq // MAX_EVENTS_BETWEEN > before.seq // MAX_EVENTS_BETWEEN:
        return True
    return any(isinstance(each.logged.event, MatchEnded) for each in change.applied_events)


def _encode(table: TableState) -> bytes:
    """Leave out the position, whose form only the game's rules know. Its moves give it back."""
    match = table.match and replace(table.match, state=None)
    return msgspec.msgpack.encode(replace(table, match=match))


def _decode(data: bytes) -> TableState:
    table = _DECODER.decode(data)
    if (match := table.match) is None:
        return table
    rules = table.rules
    start = rules.start(table.terms.options, match.setup)
    position = reduce(rules.play, map(rules.read_move, match.moves), start)
    return replace(table, match=replace(match, state=position))
