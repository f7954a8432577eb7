"""How code outside `game` opens and changes tables. It reads them through `game.selectors`.

A change is an `Action`, made by one of the functions at the top. `open_table` and `change_table`
store one, and `TableChanges` stores several together. Whatever is refused raises `Denied`.
"""

import threading
from collections.abc import Awaitable, Callable, Collection, Sequence
from dataclasses import replace
from functools import partial
from typing import TypeVar

from asgiref.sync import async_to_sync
from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from accounts.exceptions import Denied
from accounts.guests import require_guests_allowed
from accounts.models import User
from accounts.moderation.word_filter import validate_no_filtered_words
from game.bots.move_request import Level
from game.live.engine_pool.pool import RankedMoves
from game.live.runtime import get_runtime
from game.localization import to_denied
from game.models import IS_OPEN, Match, Table
from game.records.format import Record
from game.rules.interface import Seat
from game.rules.refusal import Refusal
from game.schemas import TableRequest, build_terms, clean_code
from game.selectors import build_identity, get_table_progress
from game.storage import event_store, site_clock, sql
from game.storage.chat import mark_reports_handled as mark_reports_handled
from game.storage.chat import report_chat_line as report_chat_line
from game.storage.event_store import NewTable, TableChange
from game.storage.limits import get_default_table_limits, load_table_limits
from game.storage.voiding.services import void_matches as void_matches
from game.tables import creator_actions, events, guards, seating, series
from game.tables.pending_change import Action, PendingChange
from game.tables.pending_change import generate_secret as generate_secret
from game.tables.reducer import replay_events
from game.tables.state import TableState, Terms

T = TypeVar("T")

_suggestion_slots = threading.BoundedSemaphore(2)
"""Each suggestion holds one of the few threads for pages, and slows the searches of live tables."""

close_table: Action = seating.close_table
"""The action that sends everyone away. A match in play is void."""
close_if_deserted: Action = seating.close_if_deserted
"""The action that closes a table if everyone has left it."""
close_unless_playing: Action = seating.close_unless_playing
"""The action that sends everyone away, unless a match is in play."""
stop_table: Action = series.stop_series
"""The action that ends a tournament's table. A match in play is void, and finished ones stand."""


def seat_users(users: Sequence[User], computer_level: Level | None = None) -> Action:
    """Return the action that seats the users. With a level, computers take the other seats."""

    def action(change: PendingChange) -> None:
        for user in users:
            seating.reserve_seat(change, build_identity(user))
        if computer_level:
            creator_actions.fill_with_computers(change, computer_level)

    return action


def seat_against_computers(user: User, seat: Seat, level: Level) -> Action:
    """Return the action that gives the user this seat of a new table, and computers the rest."""

    def action(change: PendingChange) -> None:
        change.add(events.SeatTaken(seat, build_identity(user)))
        creator_actions.fill_with_computers(change, level)

    return action


def hold_seats(users: Sequence[User], seconds: float, seat: Seat | None = None) -> Action:
    """Return the action that keeps a free seat for each user: `seat` for the first, if it can."""

    def action(change: PendingChange) -> None:
        for user in users:
            seating.hold_seat(change, user.pk, seconds, seat)

    return action


def combine(*actions: Action) -> Action:
    """Return the action that runs these in order."""

    def action(change: PendingChange) -> None:
        for each in actions:
            each(change)

    return action


def unseat_users(users: Sequence[User]) -> Action:
    """Return the action that frees the users' seats. It is refused during a match."""

    def action(change: PendingChange) -> None:
        guards.require_between_matches(change.table)
        for user in users:
            seating.give_up_seat(change, user.pk)

    return action


def withdraw_user(user: User) -> Action:
    """Return the action that takes a user out of play, with no penalty.

    They resign a board game, and the computer plays their cards. Before a tournament's table has
    started, they will be absent. They cannot come back to it.
    """
    return partial(series.withdraw_player, user=user.pk)


class TableChanges:
    """Changes to several tables, stored in one transaction and announced to every worker.

    `open` and `change` replay logs, which can be slow, so call them before taking any lock. Only
    `save` locks and writes, and it may be part of a larger transaction.
    """

    def __init__(self) -> None:
        self._now, self._limits = site_clock.heartbeat(), load_table_limits()
        self._opened: list[tuple[NewTable, PendingChange]] = []
        self._changed: list[tuple[TableChange, Action]] = []

    def open(
        self, creator: User, terms: Terms, action: Action | None = None, code: str | None = None
    ) -> None:
        """Add a new table. The caller checks first that the creator may open one."""
        self._open(events.Opened(terms, creator.pk, generate_secret()), action, code)

    def open_unattended(self, terms: Terms, organiser: User, action: Action | None = None) -> None:
        """Add a table that is opened for others. The first of them to sit becomes its creator."""
        self._open(events.Opened(terms, None, generate_secret(), organiser.pk), action)

    def open_reserved(
        self,
        terms: Terms,
        players: Sequence[User | None],
        secret: str | None = None,
        organiser_id: int | None = None,
    ) -> None:
        """Add a tournament's table, with its players in order of seat. None is a computer.

        Duplicate tables that are given the same `secret` get the same deals. The organiser's name
        is taken out of the title if they delete their account.
        """
        identities = [build_identity(user) if user else None for user in players]
        opened = events.Opened(terms, None, secret or generate_secret(), organiser_id)
        self._open(opened, partial(series.seat_players, players=identities))

    def change(self, table: Table, action: Action) -> None:
        """Add an action on an existing table. A table takes one action for each `save`."""
        state = event_store.load_table(table.pk)
        self._changed.append((TableChange(table.pk, state, self._decide(state, action)), action))

    @transaction.atomic
    def save(self) -> list[Table]:
        """Store all the changes or none, and return the tables that were opened."""
        seqs = sql.lock_tables([change.table_id for change, _action in self._changed])
        changes = []
        for change, action in self._changed:
            if seqs[change.table_id] != change.before.seq:  # Someone has acted meanwhile.
                state = event_store.catch_up_table(change.table_id, change.before)
                change = TableChange(change.table_id, state, self._decide(state, action))
            if change.pending.applied_events:
                changes.append(change)
                event_store.notify_on_commit(change.table_id)
        tables = event_store.create_tables([new for new, _pending in self._opened])
        for table, (new, pending) in zip(tables, self._opened, strict=True):
            changes.append(TableChange(table.pk, new.state, pending))
        if not all(event_store.commit_changes(changes)):
            raise ValueError("one table was given two actions")
        return tables

    def _open(self, opened: events.Opened, action: Action | None, code: str | None = None) -> None:
        logged = events.LoggedEvent(1, self._now, opened)
        new = NewTable(logged, replay_events([logged]), opened.creator or opened.organiser, code)
        self._opened.append((new, self._decide(new.state, action)))

    def _decide(self, state: TableState, action: Action | None) -> PendingChange:
        pending = PendingChange(state, self._now, self._limits)
        try:
            if action:
                action(pending)
        except Refusal as refusal:
            raise to_denied(refusal, 409) from None
        return pending


def change_table(table: Table, action: Action) -> None:
    changes = TableChanges()
    changes.change(table, action)
    changes.save()


def open_table(creator: User, request: TableRequest, action: Action | None = None) -> Table:
    """Open a table for a user. The action, if any, is applied before anyone can come.

    Refusing `request.code` reveals a table, so first look it up with `selectors.find_table`.
    """
    return _open_table(creator, build_terms(request), action, clean_code(request.code))


def open_practice_table(user: User, record: Record, seat: Seat, level: Level) -> Table:
    """Open a table where the user plays on from the end of a record, against computers."""
    # With no clock, earlier ones would stay open for a day and use up the user's limit of tables.
    for earlier in user.tables_kept.filter(IS_OPEN, terms__practice=True):
        change_table(earlier, partial(seating.close_if_alone, user=user.pk))
    people = {seat: build_identity(user)}
    resume = partial(creator_actions.resume_match, record=record, people=people, level=level)
    return _open_table(user, _build_practice_terms(record), resume)


@transaction.atomic
def release_records(table_ids: Collection[int]) -> None:
    """Unseal the records of a duplicate round. Each reveals all its deals, so all must be over."""
    if not all(progress.is_over for progress in get_table_progress(table_ids).values()):
        raise ValueError("a table of the round is still playing")
    sealed = Match.objects.filter(table__in=table_ids, sealed=True)
    open_tables = Table.objects.filter(IS_OPEN, pk__in=sealed.values("table"))
    event_store.append_to_tables(
        list(open_tables.values_list("pk", flat=True)), events.RecordsReleased()
    )
    sealed.update(sealed=False)


def require_can_open_table(creator: User, title: str = "") -> None:
    """Raise Denied unless the user may open one more table, with this title.

    At the limit, their tables that everyone has left are closed to make room. If that is not
    enough, so is the oldest card table at which only computers wait for them.
    """
    require_can_name_table(creator, title)
    tables = creator.tables_kept.filter(IS_OPEN)
    if len(tables) >= settings.TEAHOUSE_TABLES_PER_USER:
        for table in tables:
            change_table(table, close_if_deserted)
        for table in tables.order_by("pk"):
            if _is_at_table_limit(creator) and any(seat and seat["bot"] for seat in table.seats):
                change_table(table, partial(_close_unattended_card_table, user=creator.pk))
        _require_below_table_limit(creator)


def require_can_name_table(creator: User, title: str) -> None:
    """Raise Denied unless the user may open a table with this title, however many they have."""
    if creator.is_guest:
        require_guests_allowed()
    if title and creator.is_muted:
        raise Denied("muted", _("You cannot name a table while you are muted."), 403)
    try:
        validate_no_filtered_words(title)
    except ValidationError as error:
        raise Denied("bad_title", error.messages[0]) from None


def suggest_moves(record: Record, level: Level) -> RankedMoves:
    """Return the computer's moves at the end of a record, best first. Nothing is stored."""
    opened = events.Opened(_build_practice_terms(record), None, generate_secret())
    empty = replay_events([events.LoggedEvent(1, 0, opened)])
    change = PendingChange(empty, 0, get_default_table_limits())
    creator_actions.resume_match(change, record, {}, level)
    if not _suggestion_slots.acquire(blocking=False):
        raise Denied("computer_busy", _("The computer is busy. Ask again in a moment."), 429)
    try:
        return async_to_sync(_rank_moves)(change.table)
    finally:
        _suggestion_slots.release()


async def run_query(query: Callable[[], T]) -> T:
    """Run database code from a consumer, on one of the worker's reader threads."""
    return await get_runtime().database.run(query)


def get_worker_id() -> str:
    """Return the id of this process's `Worker` row. Call it on the event loop."""
    return get_runtime().worker_id


def repeat_in_background(job: Callable[[], Awaitable[object]], seconds: float) -> None:
    """Run `job` on the worker's event loop, every `seconds`, until the worker stops."""
    get_runtime().tasks.repeat(job, seconds)


async def _rank_moves(table: TableState) -> RankedMoves:
    return await get_runtime().engine_pool.rank_moves(table, is_advice=True)


def _close_unattended_card_table(change: PendingChange, user: int) -> None:
    """Close a card table that has no clock and no sockets, and so would stay open for a day."""
    table = change.table
    if not (table.rules.is_board_game or table.has_clock or table.connections):
        seating.close_if_alone(change, user)


def _open_table(
    creator: User, terms: Terms, action: Action | None, code: str | None = None
) -> Table:
    try:
        for name in terms.names:
            validate_no_filtered_words(name)
    except ValidationError as error:
        raise Denied("bad_name", error.messages[0]) from None
    require_can_open_table(creator, terms.title)
    changes = TableChanges()
    changes.open(creator, terms, action, code)
    with transaction.atomic():
        # Counted again under a lock, so that two requests cannot both take the last place.
        User.objects.select_for_update(no_key=True).get(pk=creator.pk)
        _require_below_table_limit(creator)
        return changes.save()[0]


def _is_at_table_limit(creator: User) -> bool:
    return creator.tables_kept.filter(IS_OPEN).count() >= settings.TEAHOUSE_TABLES_PER_USER


def _require_below_table_limit(creator: User) -> None:
    if _is_at_table_limit(creator):
        limit = settings.TEAHOUSE_TABLES_PER_USER
        message = _("You may have at most %(limit)d open tables. Leave one first.")
        raise Denied("too_many_tables", message % {"limit": limit}, 429)


def _build_practice_terms(record: Record) -> Terms:
    terms = build_terms(TableRequest(record.game, dict(record.options), turn_seconds=0))
    return replace(terms, practice=True).restrict_to_policy()
