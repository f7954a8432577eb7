"""Opening a table."""

import secrets
from dataclasses import dataclass, replace

import msgspec
from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.utils.translation import gettext as _

from accounts.exceptions import Denied
from accounts.guests import require_guests_allowed
from accounts.models import User
from accounts.moderation.word_filter import validate_no_filtered_words
from game import models
from game.schemas import TableRequest, build_terms
from game.storage import event_store, site_clock, sql
from game.storage.limits import get_default_table_limits
from game.tables import events, seating
from game.tables.change import Action, PendingChange, generate_secret
from game.tables.reducer import replay_events
from game.tables.state import Identity, TableState, Terms

_CODE_ATTEMPTS = 20


def build_identity(user: User) -> Identity:
    return Identity(
        user.pk, user.username, user.avatar, member=not user.is_guest, owner=user.owner_id
    )


@dataclass(frozen=True, slots=True)
class UnsavedTable:
    """A table that is not stored yet."""

    opened: events.LoggedEvent
    empty: TableState
    pending: PendingChange


def open_table(
    creator: User, wish: TableRequest, arrange: Action | None = None, practice: bool = False
) -> models.Table:
    """Open a table, on which `arrange` may seat players first. Raises Denied."""
    terms = replace(build_terms(wish), practice=practice)
    _check_manners(creator, terms.title)
    new = prepare_table(creator, terms, arrange, site_clock.heartbeat())
    _close_deserted_tables(creator, new.pending.now)
    with transaction.atomic():
        User.objects.select_for_update(no_key=True).get(pk=creator.pk)
        _check_limit(creator)
        return store_table(new)


def require_can_open_table(creator: User, now: float) -> None:
    """Check beforehand someone for whom `store_table` will be called. Raises Denied."""
    _check_manners(creator, title="")
    _close_deserted_tables(creator, now)
    _check_limit(creator)


def prepare_table(creator: User, terms: Terms, arrange: Action | None, now: float) -> UnsavedTable:
    opened = events.LoggedEvent(1, now, events.Opened(terms, creator.pk, generate_secret()))
    pending = PendingChange(empty := replay_events([opened]), now, get_default_table_limits())
    if arrange:
        arrange(pending)
    return UnsavedTable(opened, empty, pending)


def store_table(new: UnsavedTable) -> models.Table:
    """Store the table, in the caller's transaction. Raises Denied if no code is free."""
    row = _insert(new.empty)
    sql.insert_events(event_store.build_event_rows(row.pk, [new.opened]))
    event_store.commit_changes([event_store.TableChange(row.pk, new.empty, new.pending)])
    return row


def _check_manners(creator: User, title: str) -> None:
    if creator.is_guest:
        require_guests_allowed()
    if title and creator.is_muted:
        raise Denied("muted", _("You cannot name a table while you are muted."), 403)
    try:
        validate_no_filtered_words(title)
    except ValidationError as error:
        raise Denied("bad_title", error.messages[0]) from None


def _close_deserted_tables(creator: User, now: float) -> None:
    """At the limit, tables that everyone has left make room without their ten minutes' wait."""
    own = creator.tables_kept.filter(models.IS_OPEN)
    if own.count() < settings.TEAHOUSE_TABLES_PER_USER:
        return
    for table_id in own.values_list("pk", flat=True):
        event_store.apply_action(table_id, seating.close_if_deserted, now)


def _check_limit(creator: User) -> None:
    most = settings.TEAHOUSE_TABLES_PER_USER
    if creator.tables_kept.filter(models.IS_OPEN).count() >= most:
        message = _("You may have at most %(limit)d open tables. Leave one first.")
        raise Denied("too_many_tables", message % {"limit": most}, 429)


def _insert(table: TableState) -> models.Table:
    for _attempt in range(_CODE_ATTEMPTS):
        try:
            with transaction.atomic():
                return models.Table.objects.create(
                    code=str(100_000 + secrets.randbelow(900_000)),
                    creator_id=table.creator or 0,
                    game=table.terms.game,
                    public=table.terms.public,
                    terms=msgspec.to_builtins(table.terms),
                    seq=table.seq,
                    phase=table.phase,
                    seats=event_store.build_listed_seats(table),
                )
        except IntegrityError:
            continue
    raise Denied("no_free_code", _("The teahouse is full. Try again later."), 429)
