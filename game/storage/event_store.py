"""Reading and writing tables' logs."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import compress

import msgspec
from django.db import transaction

from game import models
from game.storage import projections, sql
from game.storage.limits import load_table_limits
from game.storage.results.settlement import Settlement
from game.tables.change import Action, PendingChange
from game.tables.deadlines import get_next_deadline
from game.tables.events import Event, LoggedEvent, Redacted
from game.tables.reducer import apply_event, replay_events
from game.tables.state import SeatedPlayer, TableState

_DECODER: msgspec.json.Decoder[Event] = msgspec.json.Decoder(Event)
_ALL = 2**31


@dataclass(frozen=True, slots=True)
class TableChange:
    table_id: int
    before: TableState
    pending: PendingChange


def read_events(table_id: int, after: int = 0, limit: int = _ALL) -> list[LoggedEvent]:
    rows = sql.select_events_after(table_id, after, limit)
    return [LoggedEvent(seq, at, _DECODER.decode(data)) for seq, at, data in rows]


def load_table(table_id: int, known: TableState | None = None, limit: int = _ALL) -> TableState:
    """Replay up to `limit` events, from the start or from an earlier state of the table."""
    if known is None:
        return replay_events(read_events(table_id, 0, limit))
    return reduce(apply_event, read_events(table_id, known.seq, limit), known)


def contains_redaction(news: Iterable[LoggedEvent]) -> bool:
    """Tell whether earlier events have changed, so that the table must be loaded afresh."""
    return any(isinstance(logged.event, Redacted) for logged in news)


@transaction.atomic
def commit_changes(changes: Sequence[TableChange], lock_timeout: float | None = None) -> list[bool]:
    """Store the changes in one transaction, and tell for each whether it won its table."""
    stored = sql.lock_tables([change.table_id for change in changes], lock_timeout)
    # Taking the table out leaves none for a second change from the same moment.
    won = [stored.pop(change.table_id, None) == change.before.seq for change in changes]
    winners = list(compress(changes, won))
    sql.update_tables([_summarise(change) for change in winners])
    sql.insert_events(
        [row for c in winners for row in build_event_rows(c.table_id, c.pending.logged_events)]
    )
    projections.update_projections(
        (change.table_id, change.before, change.pending.table) for change in winners
    )
    settlement = Settlement()
    for change in winners:
        for applied in change.pending.applied_events:
            settlement.note(change.table_id, applied, change.pending.limits)
    settlement.pay()
    return won


def apply_action(
    table_id: int, action: Action, now: float, loaded: TableState | None = None
) -> TableState:
    """Change a table from outside the live layer, whose replicas notice within a second.

    The log is replayed before the table is locked. A caller that holds locks of its own loads the
    table before it takes them, and passes that as `loaded`.
    """
    loaded, limits = loaded or load_table(table_id), load_table_limits()
    with transaction.atomic():
        sql.lock_tables([table_id])
        if not contains_redaction(news := read_events(table_id, loaded.seq)):
            pending = PendingChange(before := reduce(apply_event, news, loaded), now, limits)
            action(pending)
            if pending.applied_events:
                commit_changes([TableChange(table_id, before, pending)])
            return pending.table
    return apply_action(table_id, action, now)


def build_event_rows(
    table_id: int, logged_events: Iterable[LoggedEvent]
) -> list[tuple[int, int, float, str]]:
    return [(table_id, logged.seq, logged.at, _json(logged.event)) for logged in logged_events]


def build_listed_seats(table: TableState) -> list[models.ListedSeat | None]:
    return [_listed(player) if player else None for player in table.seats]


def _listed(player: SeatedPlayer) -> models.ListedSeat:
    return models.ListedSeat(
        name=player.name,
        avatar=player.avatar,
        bot=player.is_computer,
        program=player.is_bot_account,
    )


def _summarise(change: TableChange) -> sql.TableRow:
    before, table = change.before, change.pending.table
    deadline = get_next_deadline(table, change.pending.limits)
    return sql.TableRow(
        change.table_id,
        table.seq,
        table.phase,
        deadline.at if deadline else None,
        table.creator,
        None if table.terms is before.terms else _json(table.terms),
        None if table.seats is before.seats else _json(build_listed_seats(table)),
    )


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()
