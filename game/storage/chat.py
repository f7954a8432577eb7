"""Reports of chat lines. Their text is quoted from the table's log, so it cannot be forged."""

from collections.abc import Collection

import msgspec
from django.utils.translation import gettext as _

from accounts.exceptions import Denied
from accounts.models import User
from game.models import ChatReport, Event, Table
from game.tables.events import ChatPosted

CONTEXT_LINES = 10
MAX_EVENTS_SEARCHED = 2000
"""About thirty hands of cards. Older chat does not help to judge a line."""


def report_chat_line(reporter: User, table: Table, seq: int) -> None:
    """Report a line to the admins. Only someone who has been at the table may."""
    was_there = table.visitors.filter(user=reporter).exists()
    lines = _read_chat_up_to(table.pk, seq) if was_there else []
    if not lines:
        raise Denied("no_such_line", _("That line of chat is no longer there."), 404)
    line, context = lines[-1], _format_transcript(lines)
    quoted = {"speaker_id": line.identity.user, "text": line.text, "context": context}
    ChatReport.objects.get_or_create(table=table, seq=seq, reporter=reporter, defaults=quoted)


def mark_reports_handled(reports: Collection[ChatReport]) -> None:
    ChatReport.objects.filter(pk__in=[report.pk for report in reports]).update(handled=True)
    for report in reports:
        report.handled = True
        if not report.context.endswith(report.text):  # The line still holds a deleted name.
            refresh_report_text(report)


def refresh_report_text(report: ChatReport) -> None:
    """Quote a report's lines again from the log, which no longer has deleted players' names.

    The reported line itself is evidence, so it is kept for as long as an admin could act on it.
    """
    if lines := _read_chat_up_to(report.table_id, report.seq):
        report.context = _format_transcript(lines)
        if report.handled or report.speaker.is_deleted:
            report.text = lines[-1].text
        report.save(update_fields=["text", "context"])


def _read_chat_up_to(table_id: int, seq: int) -> list[ChatPosted]:
    """Return the lines that end with the one at `seq`, or none if that event is not chat."""
    chat = Event.objects.filter(table=table_id, data__startswith='{"type":"Said"')
    if not chat.filter(seq=seq).exists():
        return []
    recent = chat.filter(seq__gt=seq - MAX_EVENTS_SEARCHED, seq__lte=seq).order_by("-seq")
    newest_first = list(recent.values_list("data", flat=True)[:CONTEXT_LINES])
    return [msgspec.json.decode(data, type=ChatPosted) for data in reversed(newest_first)]


def _format_transcript(lines: list[ChatPosted]) -> str:
    return "\n".join(f"{line.identity.name}: {line.text}" for line in lines)
