"""Removing deleted players' names from one table: its log, its row and its reports.

This is the one case in which stored events change. It edits their JSON, and replays nothing.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import Any

import msgspec
from django.db import transaction
from django.db.models import Q

from accounts import sql
from accounts.privacy.erasure import BLANK_AVATAR
from accounts.privacy.redaction import Redactor, get_placeholder_name
from game import models
from game.models import PendingErasure, TableVisitor
from game.storage import chat, event_store, site_clock
from game.storage import sql as table_rows
from game.tables import events

EVENTS_AT_ONCE = 1000
"""How many are rewritten while the table is locked. The rest wait for another call."""

_REDACTED = msgspec.json.encode(events.Redacted()).decode()


def redact_table(table_id: int, user_ids: Collection[int]) -> None:
    """Read and edit the log first, and lock the table only to store that."""
    seq = models.Table.objects.values_list("seq", flat=True).get(pk=table_id)
    visitors = TableVisitor.objects.filter(table=table_id, user__in=user_ids)
    pending = PendingErasure.objects.filter(user__in=visitors.values("user")).order_by("pk")
    editor = _Editor(dict(pending.values_list("user", "names")))
    edited = editor.edit_events(_events_with_text(table_id, 0, seq))
    with transaction.atomic():
        last = table_rows.lock_tables([table_id])[table_id]
        newer = _events_with_text(table_id, seq, last)
        if not editor.names or any(event.data == _REDACTED for event in newer):
            return  # Another worker has been here, and our edits would undo its own.
        edited += editor.edit_events(newer)
        # The newest first, as the next call learns from the older ones who had which name.
        sql.update_objects(edited[-EVENTS_AT_ONCE:], "data")
        row = models.Table.objects.get(pk=table_id)
        editor.edit_row(row)
        row.seq = last + 1
        row.save(update_fields=["terms", "seats", "seq"])
        marker = events.LoggedEvent(
            row.seq, site_clock.get_last_heartbeat_time(), events.Redacted()
        )
        table_rows.insert_events(event_store.build_event_rows(table_id, [marker]))
        for erasure in pending.filter(user__in=editor.names).select_for_update():
            erasure.names = sorted({*erasure.names, *editor.names[erasure.user_id]})
            erasure.save(update_fields=["names"])
        if len(edited) <= EVENTS_AT_ONCE:
            visitors.filter(user__in=editor.names).delete()
            for report in models.ChatReport.objects.filter(table=table_id).select_related(
                "speaker"
            ):
                chat.refresh_report_text(report)


def _events_with_text(table_id: int, after: int, until: int) -> list[models.Event]:
    wanted = Q(seq=1) | Q(data__contains='"name":') | Q(data=_REDACTED)
    rows = models.Event.objects.filter(wanted, table=table_id, seq__gt=after, seq__lte=until)
    return list(rows.order_by("seq"))


class _Editor:
    """Goes through a table's events in order, and removes some users' names."""

    def __init__(self, names: Mapping[int, Iterable[str]]) -> None:
        self.names = {user: set(known) for user, known in names.items()}
        self._users_by_name: dict[str, int] = {}
        """Who last had each name at the table so far, in lower case."""
        self._title: str | None = None

    def edit_events(self, rows: list[models.Event]) -> list[models.Event]:
        """Return those that changed."""
        decoded = [(row, msgspec.json.decode(row.data)) for row in rows]
        for _row, event in decoded:
            self._edit_names(event)
        changed = []
        for row, event in decoded:
            # The title's author may have come under their name only after writing it.
            if row.seq == 1 and event["host"] in self.names and event["terms"].get("title"):
                redact = Redactor({event["host"]: self.names[event["host"]]})
                event["terms"]["title"] = self._title = redact(event["terms"]["title"])
            if (data := msgspec.json.encode(event).decode()) != row.data:
                row.data = data
                changed.append(row)
        return changed

    def edit_row(self, row: models.Table) -> None:
        if self._title:
            row.terms["title"] = self._title
        # A listed seat does not say whose it is.
        seated = set(row.players.exclude(pk__in=self.names).values_list("username", flat=True))
        users = {name: user for user in self.names for name in self.names[user] - seated}
        for seat in row.seats:
            if seat and not seat["bot"] and seat["name"] in users:
                seat.update(name=get_placeholder_name(users[seat["name"]]), avatar=BLANK_AVATAR)

    def _edit_names(self, event: dict[str, Any]) -> None:
        for identity in _people_in(event):
            user, name = identity["user"], identity["name"]
            self._users_by_name[name.lower()] = user
            if user in self.names and name != get_placeholder_name(user):
                self.names[user].add(name)
                identity.update(name=get_placeholder_name(user), avatar=BLANK_AVATAR)
        if "text" in event:
            event["text"] = self._redact(event["text"])

    def _redact(self, text: str) -> str:
        """Replace only names already used here, or taking a word as a name would blank it."""
        known = self._users_by_name
        names = {u: [n for n in self.names[u] if known.get(n.lower()) == u] for u in self.names}
        lower = text.lower()
        return Redactor(names, spared=(name for name in known if name in lower))(text)


def _people_in(value: Any) -> Iterator[dict[str, Any]]:
    """Yield each `Person` in an event, wherever that kind of event keeps it."""
    if isinstance(value, dict) and value.keys() >= {"user", "name"}:
        yield value
    elif isinstance(value, dict | list):
        for part in value.values() if isinstance(value, dict) else value:
            yield from _people_in(part)
