"""Clubs, their members, nights and chat in the admin."""

from collections.abc import Iterable
from typing import Any

from django.contrib import admin, messages
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html, format_html_join
from django.utils.translation import gettext_lazy as _

from accounts.admin.actions import ReasonForm, action_with_reason
from accounts.admin.base import LongListAdmin, ReadOnlyAdmin
from accounts.admin.csv_export import export_csv
from accounts.exceptions import Denied
from accounts.templatetags.account_tags import display_name
from clubs.boards import get_board, get_winners
from clubs.models import ChatLine, Club, Membership, Night
from clubs.services import chat, members
from clubs.services.guards import change_club
from game.live_pages.chat_admin import ReportedFilter, dismiss


class DeletionForm(ReasonForm):
    explanation = _("Its tables close, and its roster, nights and chat go for good.")


@action_with_reason(_("Delete the club"), DeletionForm)
def delete_club(_admin: Any, request: HttpRequest, form: ReasonForm) -> Iterable[Club]:
    for club in form.rows:
        with change_club(club.pk) as locked:
            members.delete_club(locked)
    return form.rows


@action_with_reason(_("Make an organiser"), permission="manage")
def appoint(_admin: Any, request: HttpRequest, form: ReasonForm) -> Iterable[Membership]:
    current = [row for row in form.rows if row.role == Membership.Role.MEMBER]
    return _store_roles(request, current, Membership.Role.ORGANISER)


@action_with_reason(_("Remove from the club"), permission="manage")
def remove(_admin: Any, request: HttpRequest, form: ReasonForm) -> Iterable[Membership]:
    return _store_roles(request, form.rows, Membership.Role.REMOVED)


@action_with_reason(_("Delete the line"), permission="manage")
def delete_line(_admin: Any, request: HttpRequest, form: ReasonForm) -> Iterable[ChatLine]:
    for line in form.rows:
        chat.delete_line(line.club, line.pk)
    return form.rows


def _store_roles(request: HttpRequest, rows: list[Membership], role: str) -> Iterable[Membership]:
    for membership in rows:
        try:
            with change_club(membership.club_id):
                members.store_role(membership, role)
        except Denied as error:
            messages.error(request, f"{membership}: {error.message}")
        else:
            yield membership


@admin.register(Club)
class ClubAdmin(LongListAdmin):
    list_display = ["name", "code", "founder", "created_at"]
    list_select_related = ["founder"]
    readonly_fields = ["code", "founder", "created_at", "links"]
    fields = ["name", *readonly_fields]
    search_fields = ["code__exact", "name"]
    ordering = ["-id"]
    actions = [delete_club]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        with change_club(obj.pk):
            super().save_model(request, obj, form, change)

    @admin.display(description=_("See also"))
    def links(self, club: Club) -> str:
        lists = [model._meta for model in (Membership, Night, ChatLine)]
        urls = (f"admin:clubs_{each.model_name}_changelist" for each in lists)
        paths = (reverse(name, query={"club": club.pk}) for name in urls)
        labels = (each.verbose_name_plural for each in lists)
        return format_html_join(" · ", '<a href="{}">{}</a>', zip(paths, labels, strict=True))


class _ClubRowAdmin(ReadOnlyAdmin):
    list_display_links = None
    fields = ["club"]
    linked_filters = ["club"]
    list_select_related = ["club", "user"]
    search_fields = ["club__name", "user__username__exact"]
    ordering = ["-id"]

    def has_manage_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("clubs.change_club")

    @admin.display(description=_("player"))
    def player(self, row: Membership | ChatLine) -> str:
        url = reverse("admin:accounts_user_change", args=[row.user_id])
        return format_html('<a href="{}">{}</a>', url, row.user)


@admin.register(Membership)
class MembershipAdmin(_ClubRowAdmin):
    list_display = ["club", "player", "role", "joined_at"]
    list_filter = ["role"]
    actions = [appoint, remove, export_csv]
    csv_columns = {"club": "club__name", "player": "user__username", "role": "role"}


@admin.register(Night)
class NightAdmin(_ClubRowAdmin):
    list_display = ["club", "started_at", "ended_at", "winner"]
    list_select_related = ["club"]
    search_fields = ["club__name"]

    @admin.display(description=_("Winner"))
    def winner(self, night: Night) -> str:
        winners = get_winners(get_board(night)) if night.ended_at else []
        return ", ".join(display_name(row.user) for row in winners)


@admin.register(ChatLine)
class ChatLineAdmin(_ClubRowAdmin):
    list_display = ["created_at", "club", "player", "text"]
    list_filter = [ReportedFilter]
    actions = [dismiss, delete_line]
