"""The audit trail is Django's own log of the admin, which nobody can edit."""

from django.contrib import admin
from django.contrib.admin.models import LogEntry
from django.utils.translation import gettext_lazy as _

from accounts.admin.csv_export import Computed, export_csv
from accounts.admin.lists import ReadOnlyAdmin
from accounts.models import AuditEntry


def _in_words(action_flag: int, change_message: str) -> str:
    """Django stores its own messages as JSON, and none for a deletion."""
    entry = LogEntry(action_flag=action_flag, change_message=change_message)
    return entry.get_change_message() or entry.get_action_flag_display()


@admin.register(AuditEntry)
class TrailAdmin(ReadOnlyAdmin):
    list_display = ["action_time", "by", "kind", "subject", "what"]
    fields = ["action_time", "by", "kind", "subject", "what"]
    list_select_related = ["user", "content_type"]
    search_fields = ["object_repr", "change_message"]
    ordering = ["-id"]
    actions = [export_csv]
    csv_columns = {
        "time": "action_time",
        "admin": "user__username",
        "kind": "content_type__model",
        "id": "object_id",
        "subject": "object_repr",
        "what": Computed(_in_words, ["action_flag", "change_message"]),
    }

    @admin.display(description=_("admin"))
    def by(self, entry: LogEntry) -> str:
        return str(entry.user)

    @admin.display(description=_("kind"))
    def kind(self, entry: LogEntry) -> str:
        return entry.content_type.name if entry.content_type else ""

    @admin.display(description=_("subject"))
    def subject(self, entry: LogEntry) -> str:
        return entry.object_repr

    @admin.display(description=_("what was done, and why"))
    def what(self, entry: LogEntry) -> str:
        return _in_words(entry.action_flag, entry.change_message)
