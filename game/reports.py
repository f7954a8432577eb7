"""Reporting a line of chat to the admins."""

from collections.abc import Collection

from django.utils.translation import gettext as _

from accounts.exceptions import Denied
from accounts.models import User
from game import models
from game.storage.chat import format_transcript, read_chat_up_to, refresh_report_text


def report_line(reporter: User, row: models.Table, line_id: int) -> None:
    """The text comes from the log, so a report cannot put words into anyone's mouth."""
    was_there = row.visitors.filter(user=reporter).exists()
    lines = read_chat_up_to(row.pk, line_id) if was_there else []
    if not lines:
        raise Denied("no_such_line", _("That line of chat is no longer there."), 404)
    context = format_transcript(lines)
    models.ChatReport.objects.get_or_create(
        table=row,
        seq=line_id,
        reporter=reporter,
        defaults={
            "speaker_id": lines[-1].identity.user,
            "text": lines[-1].text,
            "context": context,
        },
    )


def mark_handled(reports: Collection[models.ChatReport]) -> None:
    models.ChatReport.objects.filter(pk__in=[report.pk for report in reports]).update(handled=True)
    for report in reports:
        report.handled = True
        if not report.context.endswith(report.text):  # The line still holds a deleted name.
            refresh_report_text(report)
