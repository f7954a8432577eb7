"""Reads and appends to the log of events that is each table's only source of truth."""

import secrets
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial, reduce
from itertools import compress

import msgspec
from django.db import IntegrityError, transaction
from django.db.models import F
from django.utils.translation import gettext as _

from accounts.exceptions import Denied
from game import signals
from game.models import IS_OPEN, ListedSeat, Table, TableVisitor
from game.storage import projections, site_clock, snapshots, sql
from game.storage.results.settlement import settle_changes
from game.tables.deadlines import Deadline, get_next_deadline
from game.tables.events import Event, LoggedEvent, Redacted
from game.tables.pending_change import PendingChange
from game.tables.reducer import apply_event, replay_events
from game.tables.state import SeatedPlayer, TableState

_DECODER: msgspec.json.Decoder[Event] = msgspec.json.Decoder(Event)
_ALL = 2**31
_CODE_ATTEMPTS = 20


class TooManyEventsError(Exception):
    """Loading a table would replay more events than the caller allows."""


@dataclass(slots=True)
class TableChange:
    """New events for one table, and the state on which they were decided."""

    table_id: int
    before: TableState
    pending: PendingChange
    deadline: Deadline | None = field(init=False)
    """The table's next one, after these events."""

    def __post_init__(self) -> None:
        self.deadline = get_next_deadline(self.pending.table, self.pending.limits)


@dataclass(frozen=True, slots=True)
class NewTable:
    opened: LoggedEvent
    state: TableState
    author: int | None
    """The user who chose its terms, and whom they may therefore name."""
    code: str | None = None
    """None asks for a random one."""


def read_events(table_id: int, after: int = 0, limit: int = _ALL) -> list[LoggedEvent]:
    rows = sql.select_events_after(table_id, after, limit)
    return [LoggedEvent(seq, at, _DECODER.decode(data)) for seq, at, data in rows]


def load_table(table_id: int, max_events: int = _ALL) -> TableState:
    """Replay the events after the table's snapshot, or its whole log if it has none.

    Raises TooManyEventsError rather than replay more than `max_events`.
    """

    def read_after(seq: int) -> list[LoggedEvent]:
        if len(logged_events := read_events(table_id, seq, max_events + 1)) > max_events:
            raise TooManyEventsError
        return logged_events

    known = snapshots.read_snapshot(table_id)
    # A redaction deletes the snapshot, but may have come just after we read it.
    if known and not contains_redaction(newer := read_after(known.seq)):
        return reduce(apply_event, newer, known)
    return replay_events(read_after(0))


def catch_up_table(table_id: int, known: TableState) -> TableState:
    """Return the table's current state, replaying only the newer events if that is enough."""
    newer = read_events(table_id, known.seq)
    return load_table(table_id) if contains_redaction(newer) else reduce(apply_event, newer, known)


def contains_redaction(logged_events: Iterable[LoggedEvent]) -> bool:
    """Tell whether earlier events were edited, so that the table must be loaded again."""
    return any(isinstance(logged.event, Redacted) for logged in logged_events)


@transaction.atomic
def commit_changes(changes: Sequence[TableChange], lock_timeout: float | None = None) -> list[bool]:
    """Store the changes in one transaction, and return for each whether it was stored.

    A change is left out if its table has had other events since it was decided.
    """
    writer = sql.get_log_writer()
    seqs = writer.lock_tables([change.table_id for change in changes], lock_timeout)
    # `pop`, so that only the first of two changes to one table is stored.
    won = [seqs.pop(change.table_id, None) == change.before.seq for change in changes]
    winners = list(compress(changes, won))
    event_rows = [
        _build_event_row(change.table_id, applied.logged)
        for change in winners
        for applied in change.pending.applied_events
    ]
    writer.write([_build_table_row(change) for change in winners], event_rows)
    projections.update_projections((c.table_id, c.before, c.pending.table) for c in winners)
    snapshots.update_snapshots((c.table_id, c.before, c.pending) for c in winners)
    settle_changes((change.table_id, change.pending) for change in winners)
    for change in winners:
        _signal_turn_if_away(change)
    return won


def create_tables(tables: Sequence[NewTable]) -> list[Table]:
    """Store new tables, each with its first event. Needs a transaction."""
    if not tables:
        return []
    rows = [_build_new_row(table) for table in tables]
    for _attempt in range(_CODE_ATTEMPTS):
        try:
            with transaction.atomic():
                Table.objects.bulk_create(rows)
        except IntegrityError:
            _replace_taken_codes(rows, tables)
            continue
        if rows[0].pk is None:  # SQLite returns no ids before version 3.35.
            rows = [Table.objects.get(IS_OPEN, code=row.code) for row in rows]
        created = list(zip(rows, tables, strict=True))
        append_events((row.pk, table.opened) for row, table in created)
        visitors = [TableVisitor(table=row, user_id=t.author) for row, t in created if t.author]
        TableVisitor.objects.bulk_create(visitors)
        return rows
    raise Denied("no_free_code", _("The teahouse is full. Try again later."), 429)


def append_events(table_events: Iterable[tuple[int, LoggedEvent]]) -> None:
    """Store events, each with its table's id. The caller keeps the tables' rows in step."""
    sql.get_log_writer().write([], [_build_event_row(*each) for each in table_events])


def append_to_tables(table_ids: Sequence[int], event: Event) -> None:
    """Add an event to many logs without replaying them. It must not affect the tables' rows."""
    now, seqs = site_clock.get_last_heartbeat_time(), sql.lock_tables(table_ids)
    append_events((table_id, LoggedEvent(seq + 1, now, event)) for table_id, seq in seqs.items())
    Table.objects.filter(pk__in=seqs).update(seq=F("seq") + 1)
    for table_id in seqs:
        notify_on_commit(table_id)


def notify_on_commit(table_id: int) -> None:
    """Send `table_changed` if the current transaction commits."""
    transaction.on_commit(partial(signals.table_changed.send_robust, Table, table_id=table_id))


def _signal_turn_if_away(change: TableChange) -> None:
    table = change.pending.table
    if (seat := table.turn) is None or (player := table.get_player(seat)).away_since is None:
        return
    has_come = seat != change.before.turn
    if has_come and not player.auto and table.match and table.match.has_several_people:
        send = partial(signals.turn_came_while_away.send_robust, Table, user_id=player.user)
        transaction.on_commit(partial(send, table_id=change.table_id))


def _build_new_row(table: NewTable) -> Table:
    state = table.state
    return Table(
        code=table.code or _generate_code(),
        creator_id=state.creator,
        game=state.terms.game,
        public=state.terms.public,
        terms=msgspec.to_builtins(state.terms),
        seq=state.seq,
        phase=state.phase,
        seats=_build_listed_seats(state),
    )


def _replace_taken_codes(rows: Sequence[Table], tables: Sequence[NewTable]) -> None:
    """Prepare the rows of a failed insert for another try. Raises Denied for a requested code."""
    in_use = Table.objects.filter(IS_OPEN, code__in=[row.code for row in rows])
    taken = set(in_use.values_list("code", flat=True))
    for row, table in zip(rows, tables, strict=True):
        if table.code in taken:
            message = _("Table %(code)s is in use. Choose another number.") % {"code": table.code}
            raise Denied("code_taken", message, 409)
        if row.code in taken:
            row.code = _generate_code()
        row.pk = None
        taken.add(row.code)


def _generate_code() -> str:
    return str(100_000 + secrets.randbelow(900_000))


def _build_listed_seats(table: TableState) -> list[ListedSeat | None]:
    def describe(p: SeatedPlayer) -> ListedSeat:
        return ListedSeat(name=p.name, avatar=p.avatar, bot=p.is_computer, program=p.is_bot_account)

    return [describe(player) if player else None for player in table.seats]


def _build_table_row(change: TableChange) -> sql.TableRow:
    table_id, before, table = change.table_id, change.before, change.pending.table
    due_at = change.deadline.at if change.deadline else None
    terms = None if table.terms is before.terms else _to_json(table.terms)
    seats = None if table.seats is before.seats else _to_json(_build_listed_seats(table))
    return sql.TableRow(table_id, table.seq, table.phase, due_at, table.creator, terms, seats)


def _build_event_row(table_id: int, logged: LoggedEvent) -> sql.EventRow:
    return table_id, logged.seq, logged.at, _to_json(logged.event)


def _to_json(value: object) -> str:
    return msgspec.json.encode(value).decode()
