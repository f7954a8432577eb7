"""Stores tables with long logs and times their loading. Run it in the shell of a server."""

import json
import statistics
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from django.db import transaction

from accounts.models import User
from game.schemas import TableRequest, build_terms
from game.selectors import build_identity
from game.storage import event_store, site_clock
from game.storage.limits import load_table_limits
from game.tables import events, gameplay, seating
from game.tables.commands import Move, Ready
from game.tables.pending_change import PendingChange
from game.tables.reducer import replay_events
from game.tables.state import ConnectionInfo, TableState

_SECRET = "one deal"
"""Every match is dealt from it, so that the tables differ only in how many they have played."""
_LOADS, _REPLAYS = 200, 3


def measure_loading(game: str, matches: int, output: str) -> None:
    """Write the fields of a `LoadingResult` to a file, as JSON."""
    (short_id, short), (long_id, long) = _store_table(game, 1), _store_table(game, matches)

    def replay() -> TableState:
        return replay_events(event_store.read_events(long_id))

    loads = [partial(event_store.load_table, table_id) for table_id in (short_id, long_id)]
    # In turns, so that a busy moment slows both alike.
    short_ms, long_ms = zip(*([_time(load) for load in loads] for _ in range(_LOADS)), strict=True)
    result = {
        "short_events": short.seq,
        "long_events": long.seq,
        "short_ms": statistics.median(short_ms),
        "long_ms": statistics.median(long_ms),
        "replay_ms": statistics.median(_time(replay) for _ in range(_REPLAYS)),
        "equals_replay": event_store.load_table(long_id) == replay(),
    }
    Path(output).write_text(json.dumps(result))


def _time(function: Callable[[], object]) -> float:
    started = time.perf_counter()
    function()
    return 1000 * (time.perf_counter() - started)


def _store_table(game: str, matches: int) -> tuple[int, TableState]:
    now, limits = site_clock.heartbeat(), load_table_limits()
    terms = build_terms(TableRequest(game, rated=False, keep_colours=True))
    opened = events.LoggedEvent(1, now, events.Opened(terms, None, _SECRET))
    table = replay_events([opened])
    with transaction.atomic():
        [row] = event_store.create_tables([event_store.NewTable(opened, table, None)])
    users = [User.objects.create_user(f"p{row.pk}-{seat}") for seat in range(len(table.seats))]
    sockets = [ConnectionInfo(user.username, build_identity(user), "", False) for user in users]
    for _ in range(matches):
        change = PendingChange(table, now, limits, make_secret=lambda: _SECRET)
        _play_match(change, sockets)
        assert all(event_store.commit_changes([event_store.TableChange(row.pk, table, change)]))
        table = change.table
    return row.pk, table


def _play_match(change: PendingChange, sockets: list[ConnectionInfo]) -> None:
    """The players come, play the last legal move each turn, and go."""
    for socket in sockets:
        seating.connect(change, socket)
        gameplay.set_ready(change, socket, Ready())
    while (match := change.table.running_match) and (seat := change.table.turn) is not None:
        *_, move = change.table.rules.legal_moves(match.state)
        gameplay.play_move(change, sockets[seat], Move(match.id, match.ply, str(move)))
    for socket in sockets:
        seating.disconnect(change, socket.id)
