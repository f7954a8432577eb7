"""Quoting lines of chat from a table's log, without replaying it."""

import msgspec

from game import models
from game.tables.events import ChatPosted

LINES_OF_CONTEXT = 10
EVENTS_LOOKED_BACK = 2000
"""Some thirty hands of cards. What was said before that explains nothing."""


def read_chat_up_to(table_id: int, seq: int) -> list[ChatPosted]:
    """Return the line at `seq` after those before it, or nothing if that event is no line."""
    said = models.Event.objects.filter(table=table_id, data__startswith='{"type":"Said"')
    if not said.filter(seq=seq).exists():
        return []
    near = said.filter(seq__gt=seq - EVENTS_LOOKED_BACK, seq__lte=seq).order_by("-seq")
    newest_first = list(near.values_list("data", flat=True)[:LINES_OF_CONTEXT])
    return [msgspec.json.decode(data, type=ChatPosted) for data in reversed(newest_first)]


def format_transcript(lines: list[ChatPosted]) -> str:
    return "\n".join(f"{line.identity.name}: {line.text}" for line in lines)


def refresh_report_text(report: models.ChatReport) -> None:
    """Store a report's lines as the log has them now, which is without deleted players' names.

    The reported line is evidence for as long as an admin could act on it, and so stays until then.
    """
    if lines := read_chat_up_to(report.table_id, report.seq):
        report.context = format_transcript(lines)
        if report.handled or report.speaker.is_deleted:
            report.text = lines[-1].text
        report.save(update_fields=["text", "context"])
