"""Admin pages of the site's rules, announcements and seasons, and the audit trail."""

from typing import Any

from django.contrib import admin
from django.contrib.admin.models import LogEntry
from django.http import HttpRequest
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.translation import gettext_lazy as _

from accounts.admin.base import BaseAdmin, ReadOnlyAdmin, SingleRowAdmin
from accounts.admin.csv_export import ComputedColumn, export_csv
from accounts.admin.forms import PeriodForm, SeasonForm
from accounts.models import Announcement, AuditEntry, Season, SiteRules

_ADMISSION = ["registration_open", "guests_allowed", "guests_organise", "guest_days"]
_REWARDS = ["signup_reward", "daily_reward", "top_up_reward", "first_win_reward", "streak_reward"]


@admin.register(SiteRules)
class SiteRulesAdmin(SingleRowAdmin):
    fieldsets = [
        (_("Who may come"), {"fields": [*_ADMISSION]}),
        (_("Rewards"), {"fields": [*_REWARDS, "streak_length"]}),
        (_("Penalties"), {"fields": ["leaving_penalty", "timeouts_penalty", "first_wait_seconds"]}),
        (_("Leaderboard"), {"fields": ["full_weight_matches"]}),
        (_("Chat"), {"fields": ["filtered_words"]}),
    ]

    def construct_change_message(self, request: HttpRequest, form: Any, *_rest: Any) -> Any:
        """Return each changed field with its old and new value. Django's names only the fields."""
        return "; ".join(
            f"{form[name].label}: {form.initial[name]} → {form.cleaned_data[name]}"
            for name in form.changed_data
        )


@admin.register(Announcement)
class AnnouncementAdmin(BaseAdmin):
    form = PeriodForm
    list_display = ["text", "starts_at", "ends_at"]
    ordering = ["-starts_at"]


@admin.register(Season)
class SeasonAdmin(BaseAdmin):
    form = SeasonForm
    list_display = ["name", "starts_at", "end"]

    @admin.display(description=_("until"))
    def end(self, season: Season) -> str | None:
        end = season.end
        return date_format(timezone.localtime(end), "DATETIME_FORMAT") if end else None

    def get_readonly_fields(self, request: HttpRequest, obj: Season | None = None) -> list[str]:
        if obj is None or not obj.has_started:
            return []
        return ["starts_at", "end"] if obj.has_ended else ["starts_at"]

    def get_exclude(self, request: HttpRequest, obj: Season | None = None) -> list[str]:
        return ["ends_at"] if obj and obj.has_ended else []

    def has_delete_permission(self, request: HttpRequest, obj: Season | None = None) -> bool:
        """Allow deleting only a season that has not started."""
        is_planned = obj is not None and not obj.has_started
        return is_planned and super().has_delete_permission(request, obj)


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
