from collections.abc import Iterable
from typing import Any

from django.contrib import admin
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest
from django.template.defaultfilters import linebreaksbr
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts.admin import actions
from accounts.admin.actions import ReasonForm, action_with_reason
from accounts.admin.base import LongListAdmin
from accounts.admin.csv_export import export_csv
from accounts.admin.forms import BanForm, MuteForm
from accounts.admin.player_actions import get_other_manageable_users
from accounts.models import User
from accounts.moderation import sanctions
from game.models import ChatReport
from game.services import mark_reports_handled


class _SpeakersForm(ReasonForm):
    @property
    def subjects(self) -> list[User]:
        return list(dict.fromkeys(report.speaker for report in self.rows))

    def preview(self, subject: User) -> tuple[str, list[str]]:
        return str(subject), [report.text for report in self.rows if report.speaker == subject]


class MuteSpeakersForm(MuteForm, _SpeakersForm):
    pass


class BanSpeakersForm(BanForm, _SpeakersForm):
    pass


@admin.action(description=_("Mark as dealt with"), permissions=["change"])
def dismiss(_admin: Any, request: HttpRequest, chosen: QuerySet[ChatReport]) -> None:
    if (reports := actions.get_selected_rows(request, chosen)) is None:
        return
    title, waiting = gettext("Mark as dealt with"), [row for row in reports if not row.handled]
    with transaction.atomic():
        mark_reports_handled(waiting)
        actions.add_to_audit_trail(request, waiting, title)
    actions.report_outcome(request, title, reports, waiting)


@action_with_reason(_("Mute"), MuteSpeakersForm, permission="sanction")
def mute(_admin: Any, request: HttpRequest, form: MuteForm) -> Iterable[User]:
    sanctions.mute_users(speakers := _handle_reports(request, form), form.until)
    return speakers


@action_with_reason(_("Ban"), BanSpeakersForm, permission="sanction")
def ban(_admin: Any, request: HttpRequest, form: BanForm) -> Iterable[User]:
    form.ban(speakers := _handle_reports(request, form))
    return speakers


def _handle_reports(request: HttpRequest, form: ReasonForm) -> QuerySet[User]:
    """Return the speakers whom this admin may sanction, and mark their reports as handled."""
    speakers = get_other_manageable_users(request, form.subjects)
    mark_reports_handled([report for report in form.rows if report.speaker in speakers])
    return speakers


@admin.register(ChatReport)
class ChatReportAdmin(LongListAdmin):
    list_display = ["created_at", "speaker", "text", "lines", "reporter", "handled"]
    list_filter = ["handled"]
    list_select_related = ["speaker", "reporter"]
    readonly_fields = ["created_at", "speaker", "text", "context", "reporter"]
    fields = [*readonly_fields, "handled"]
    ordering = ["handled", "-id"]
    actions = [dismiss, mute, ban, export_csv]
    csv_columns = {
        "time": "created_at",
        "player": "speaker__username",
        "line": "text",
        "context": "context",
        "reporter": "reporter__username",
        "handled": "handled",
    }

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        super().save_model(request, obj, form, change)
        if obj.handled:
            mark_reports_handled([obj])

    def has_sanction_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perms(["game.change_chatreport", "accounts.change_user"])

    @admin.display(description=_("the lines before it"))
    def lines(self, report: ChatReport) -> str:
        return linebreaksbr(report.context, autoescape=True)
