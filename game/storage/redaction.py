"""Removes deleted players' names from one table: from its log, its row and its chat reports.

This is the one case in which stored events change. It edits their JSON, and replays nothing.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import Any

import msgspec
from django.db import transaction
from django.db.models import Q

from accounts.privacy.erasure import BLANK_AVATAR
from accounts.privacy.redaction import Redactor, get_placeholder_name
from accounts.sql import update_objects
from game import models
from game.models import PendingErasure, TableVisitor
from game.storage import chat, event_store, site_clock, snapshots, sql
from game.tables import events

EVENTS_PER_BATCH = 1000
"""How many events one call rewrites while it locks the table. Later calls do the rest."""

_REDACTED_JSON = msgspec.json.encode(events.Redacted()).decode()


def redact_table(table_id: int, user_ids: Collection[int]) -> None:
    """Remove the users' names. The log is edited in memory first, so that the lock is brief."""
    seq = models.Table.objects.values_list("seq", flat=True).get(pk=table_id)
    visitors = TableVisitor.objects.filter(table=table_id, user__in=user_ids)
    pending = PendingErasure.objects.filter(user__in=visitors.values("user")).order_by("pk")
    remover = _NameRemover(dict(pending.values_list("user", "names")))
    edited = remover.edit_events(_read_events_with_names(table_id, 0, seq))
    with transaction.atomic():
        last_seq = sql.lock_tables([table_id])[table_id]
        newer = _read_events_with_names(table_id, seq, last_seq)
        if not remover.names or any(event.data == _REDACTED_JSON for event in newer):
            return  # Another worker has redacted this table, and our edits would undo its own.
        edited += remover.edit_events(newer)
        # Store the newest first: the next call needs the older ones to learn who had which name.
        update_objects(edited[-EVENTS_PER_BATCH:], "data")
        snapshots.delete_snapshots([table_id])
        row = models.Table.objects.get(pk=table_id)
        remover.edit_row(row)
        row.seq = last_seq + 1
        row.save(update_fields=["terms", "seats", "seq"])
        now = site_clock.get_last_heartbeat_time()
        event_store.append_events([(table_id, events.LoggedEvent(row.seq, now, events.Redacted()))])
        event_store.notify_on_commit(table_id)
        for erasure in pending.filter(user__in=remover.names).select_for_update():
            erasure.names = sorted({*erasure.names, *remover.names[erasure.user_id]})
            erasure.save(update_fields=["names"])
        if len(edited) <= EVENTS_PER_BATCH:
            visitors.filter(user__in=remover.names).delete()
            reports = models.ChatReport.objects.filter(table=table_id)
            for report in reports.select_related("speaker"):
                chat.refresh_report_text(report)


def _read_events_with_names(table_id: int, after: int, until: int) -> list[models.Event]:
    wanted = Q(seq=1) | Q(data__contains='"name":') | Q(data=_REDACTED_JSON)
    rows = models.Event.objects.filter(wanted, table=table_id, seq__gt=after, seq__lte=until)
    return list(rows.order_by("seq"))


class _NameRemover:
    """Goes through a table's events in order, and removes some users' names."""

    def __init__(self, names: Mapping[int, Iterable[str]]) -> None:
        self.names = {user: set(known) for user, known in names.items()}
        self._users_by_name: dict[str, int] = {}
        """Who last had each name at the table so far, in lower case."""
        self._terms: dict[str, Any] = {}
        """The new value of each of the table's terms that held a name."""

    def edit_events(self, rows: list[models.Event]) -> list[models.Event]:
        """Edit the rows in memory, and return those that changed."""
        decoded = [(row, msgspec.json.decode(row.data)) for row in rows]
        for _row, event in decoded:
            self._edit_names(event)
        changed = []
        for row, event in decoded:
            # The title comes last, because its author's name appears only in later events.
            if row.seq == 1 and (author := event.get("organiser", event["host"])) in self.names:
                self._edit_terms(event["terms"], author)
            if (data := msgspec.json.encode(event).decode()) != row.data:
                row.data = data
                changed.append(row)
        return changed

    def edit_row(self, row: models.Table) -> None:
        row.terms.update(self._terms)
        # A listed seat has no user id, so go by name, sparing those of the other players.
        seated = set(row.players.exclude(pk__in=self.names).values_list("username", flat=True))
        users = {name: user for user in self.names for name in self.names[user] - seated}
        for seat in row.seats:
            if seat and not seat["bot"] and seat["name"] in users:
                seat.update(name=get_placeholder_name(users[seat["name"]]), avatar=BLANK_AVATAR)

    def _edit_terms(self, terms: dict[str, Any], author: int) -> None:
        """Take the author's name out of the title, and drop the names of two at one screen."""
        if terms.get("title"):
            self._terms["title"] = Redactor({author: self.names[author]})(terms["title"])
        if terms.get("names"):
            self._terms["names"] = []
        terms.update(self._terms)

    def _edit_names(self, event: dict[str, Any]) -> None:
        for identity in _find_identities(event):
            user, name = identity["user"], identity["name"]
            self._users_by_name[name.lower()] = user
            if user in self.names and name != get_placeholder_name(user):
                self.names[user].add(name)
                identity.update(name=get_placeholder_name(user), avatar=BLANK_AVATAR)
        if "text" in event:
            event["text"] = self._redact_text(event["text"])

    def _redact_text(self, text: str) -> str:
        """Replace the names that their users had at this table when the text was written.

        Otherwise anyone could blank a word in old chat, by taking it as a name and joining.
        """
        known = self._users_by_name
        names = {u: [n for n in self.names[u] if known.get(n.lower()) == u] for u in self.names}
        lower = text.lower()
        return Redactor(names, other_names=(name for name in known if name in lower))(text)


def _find_identities(value: Any) -> Iterator[dict[str, Any]]:
    """Yield each `Identity` in an event, wherever that kind of event keeps it."""
    if isinstance(value, dict) and value.keys() >= {"user", "name"}:
        yield value
    elif isinstance(value, dict | list):
        for part in value.values() if isinstance(value, dict) else value:
            yield from _find_identities(part)
