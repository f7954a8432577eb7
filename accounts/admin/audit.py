"""The audit trail: a read-only list of Django's log of admin actions."""

from django.contrib import admin
from django.contrib.admin.models import LogEntry
from django.utils.translation import gettext_lazy as _

from accounts.admin.csv_export import ComputedColumn, export_csv
from accounts.admin.lists import ReadOnlyAdmin
from accounts.models import AuditEntry


def _describe_change(action_flag: int, change_message: str) -> str:
    """Return a log entry's text. Django stores its own as JSON, and none for a deletion."""
    entry = LogEntry(action_flag=action_flag, change_message=change_message)
    return entry.get_change_message() or entry.get_action_flag_display()


@admin.register(AuditEntry)
class AuditTrailAdmin(ReadOnlyAdmin):
    list_display = ["action_time", "admin_name", "kind", "subject", "change"]
    fields = ["action_time", "admin_name", "kind", "subject", "change"]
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
        "what": ComputedColumn(_describe_change, ["action_flag", "change_message"]),
    }

    @admin.display(description=_("admin"))
    def admin_name(self, entry: LogEntry) -> str:
        return str(entry.user)

    @admin.display(description=_("kind"))
    def kind(self, entry: LogEntry) -> str:
        return entry.content_type.name if entry.content_type else ""

    @admin.display(description=_("subject"))
    def subject(self, entry: LogEntry) -> str:
        return entry.object_repr

    @admin.display(description=_("what was done, and why"))
    def change(self, entry: LogEntry) -> str:
        return _describe_change(entry.action_flag, entry.change_message)
