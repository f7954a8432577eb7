"""Admin pages of players, their ledger entries and their groups."""

from typing import Any

from django.contrib import admin
from django.contrib.auth import admin as auth_admin
from django.contrib.auth.models import Group
from django.db.models import QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.html import format_html, format_html_join
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts.admin import player_actions
from accounts.admin.base import BaseAdmin, LongListAdmin, ReadOnlyAdmin
from accounts.admin.csv_export import export_csv
from accounts.admin.search import PlayerKindFilter, PlayerSearchMixin
from accounts.authentication import get_logged_in_user
from accounts.avatars import avatar_url
from accounts.models import LedgerEntry, User

_PERMISSIONS = ["is_staff", "is_superuser", "groups"]
_SUMMARY = ["username", "picture", "motto", "points", "status", "date_joined", "last_seen_on"]


@admin.register(User)
class PlayerAdmin(PlayerSearchMixin, LongListAdmin):
    """Changes that need a reason are list actions, and are read-only on a player's page."""

    list_display = ["username", "points", "status", "date_joined", "last_seen_on"]
    list_filter = [PlayerKindFilter, "date_joined"]
    list_select_related = ["balance", "owner"]
    sortable_by = ["username", "points"]
    search_fields = ["pk"]
    ordering = ["-id"]
    filter_horizontal = ["groups"]
    actions = [
        player_actions.adjust_points,
        player_actions.mute,
        player_actions.unmute,
        player_actions.ban,
        player_actions.unban,
        player_actions.rename,
        player_actions.clear_profile,
        player_actions.password_links,
        player_actions.revoke_tokens,
        player_actions.erase,
        export_csv,
    ]
    csv_columns = {
        "id": "id",
        "name": "username",
        "email": "email",
        "motto": "motto",
        "points": "balance__points",
        "guest": "is_guest",
        "may_play": "is_active",
        "ban_reason": "ban_reason",
        "banned_until": "banned_until",
        "muted_until": "muted_until",
        "joined": "date_joined",
        "last_seen": "last_seen_on",
        "owner": "owner__username",
    }

    def filter_by_players(self, players: QuerySet[User], rows: QuerySet[User]) -> QuerySet[User]:
        return rows & players

    def get_fields(self, request: HttpRequest, obj: User | None = None) -> list[Any]:
        return [*_SUMMARY, "see_also", "email", *_PERMISSIONS] if obj else ["username", "email"]

    def get_readonly_fields(self, request: HttpRequest, obj: User | None = None) -> list[str]:
        if obj is None:
            return []
        # Only a superuser may set an email, as a password link can be mailed to it.
        can_log_in = not (obj.is_guest or obj.is_bot_account or obj.is_deleted)
        may_edit = get_logged_in_user(request).is_superuser and can_log_in
        is_own = obj == request.user
        permissions = _PERMISSIONS if is_own or not may_edit else []
        return [*_SUMMARY, "see_also", *permissions, *([] if may_edit else ["email"])]

    def has_erase_permission(self, request: HttpRequest) -> bool:
        return get_logged_in_user(request).has_perm("accounts.delete_user")

    def save_model(self, request: HttpRequest, obj: User, form: Any, change: bool) -> None:
        if change:
            super().save_model(request, obj, form, change)
        else:
            obj.set_unusable_password()
            obj.save()
            obj.open_balance()

    @admin.display(description=_("points"), ordering="balance__points")
    def points(self, user: User) -> int:
        return user.points

    @admin.display(description=_("avatar"))
    def picture(self, user: User) -> str:
        return format_html('<img src="{}" alt="" width="96" height="96">', avatar_url(user.avatar))

    @admin.display(description=_("kind"))
    def status(self, user: User) -> str:
        if user.is_deleted:
            return gettext("Deleted or expired")
        kind = gettext("Guest") if user.is_guest else gettext("Registered")
        labels = [
            gettext("Bot of %(owner)s") % {"owner": user.owner} if user.owner else kind,
            gettext("admin") if user.is_staff else "",
            "" if user.is_active else _format_ban_status(user),
            gettext("Muted") if user.is_muted else "",
        ]
        return ", ".join(filter(None, labels))

    @admin.display(description=_("See also"))
    def see_also(self, user: User) -> str:
        def list_url(name: str, field: str) -> str:
            return reverse(f"admin:{name}_changelist", query={field: user.pk})

        links = [
            (list_url("accounts_user", "id"), gettext("Act on this player")),
            (list_url("accounts_ledgerentry", "user__id__exact"), gettext("See the ledger")),
            (list_url("game_match", "results__user"), gettext("Matches")),
            (list_url("accounts_user", "owner"), gettext("Bots")),
        ]
        return format_html_join(" · ", '<a href="{}">{}</a>', links)


def _format_ban_status(user: User) -> str:
    if user.banned_until is None:
        return gettext("Banned")
    end = date_format(timezone.localtime(user.banned_until), "DATETIME_FORMAT")
    return gettext("Banned until %(time)s") % {"time": end}


@admin.register(LedgerEntry)
class LedgerAdmin(PlayerSearchMixin, ReadOnlyAdmin):
    list_display = ["created_at", "player", "amount", "reason", "note", "admin", "match"]
    list_filter = ["reason"]
    list_select_related = ["user", "admin"]
    search_fields = ["user"]
    actions = [export_csv]
    csv_columns = {
        "time": "created_at",
        "player": "user__username",
        "amount": "amount",
        "reason": "reason",
        "note": "note",
        "admin": "admin__username",
        "match": "match",
    }

    @admin.display(description=_("player"))
    def player(self, entry: LedgerEntry) -> str:
        return entry.user.username if entry.user else gettext("(the house)")


admin.site.unregister(Group)


@admin.register(Group)
class GroupAdmin(BaseAdmin, auth_admin.GroupAdmin):
    """Django's admin for groups, with the checks of `BaseAdmin`."""
