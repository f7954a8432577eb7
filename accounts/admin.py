from typing import Any

from allauth.account.models import EmailAddress
from django.contrib import admin
from django.contrib.auth.admin import UserAdmin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.html import format_html
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts import ledger
from accounts.access import set_banned
from accounts.forms import AdjustmentForm
from accounts.models import LedgerEntry, User

admin.site.unregister(EmailAddress)


@admin.register(User)
class PlayerAdmin(UserAdmin):  # type: ignore[type-arg]
    list_display = ["username", "points", "ledger", "is_guest", "is_active", "date_joined"]
    list_filter = ["is_guest", "is_active", "is_staff"]
    list_select_related = ["balance"]
    search_fields = ["username", "name_key", "email"]
    ordering = ["-id"]
    actions = ["adjust_points", "ban", "unban"]
    readonly_fields = ["points", "ledger", "is_guest", "date_joined", "last_login"]
    fieldsets = [
        (None, {"fields": ["username", "password", "email", "avatar", "motto", "is_active"]}),
        (_("Points"), {"fields": ["points", "ledger"]}),
        (_("Admin rights"), {"fields": ["is_staff", "is_superuser", "groups"]}),
        (_("History"), {"fields": ["is_guest", "date_joined", "last_login"]}),
    ]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: User | None = None) -> bool:
        """Matches and the ledger refer to a player for good."""
        return False

    def save_model(self, request: HttpRequest, obj: User, form: Any, change: bool) -> None:
        super().save_model(request, obj, form, change)
        if "is_active" in form.changed_data:
            set_banned(User.objects.filter(pk=obj.pk), not obj.is_active)

    @admin.display(description=_("points"), ordering="balance__points")
    def points(self, user: User) -> int:
        return user.points

    @admin.display(description=_("ledger"))
    def ledger(self, user: User) -> str:
        page = reverse("admin:accounts_ledgerentry_changelist")
        label = gettext("See the ledger")
        return format_html('<a href="{}?user__id__exact={}">{}</a>', page, user.pk, label)

    @admin.action(description=_("Adjust points"), permissions=["change"])
    def adjust_points(self, request: HttpRequest, users: QuerySet[User]) -> HttpResponse | None:
        assert isinstance(request.user, User)
        form = AdjustmentForm(request.POST if "request_id" in request.POST else None)
        if form.is_valid():
            ledger.adjust(list(users), admin=request.user, **form.cleaned_data)
            self.message_user(request, gettext("The points are adjusted."))
            return None
        context = {"title": gettext("Adjust points"), "form": form, "players": users}
        page = {**self.admin_site.each_context(request), **context}
        return render(request, "admin/adjust_points.html", page)

    @admin.action(description=_("Ban"), permissions=["change"])
    def ban(self, request: HttpRequest, users: QuerySet[User]) -> None:
        self._set_banned(request, users.exclude(pk=request.user.pk or 0), True)

    @admin.action(description=_("Lift the ban"), permissions=["change"])
    def unban(self, request: HttpRequest, users: QuerySet[User]) -> None:
        self._set_banned(request, users, False)

    def _set_banned(self, request: HttpRequest, users: QuerySet[User], banned: bool) -> None:
        for user in users:
            self.log_change(request, user, gettext("Ban") if banned else gettext("Lift the ban"))
        count = set_banned(users, banned)
        self.message_user(request, gettext("Players changed: %(count)d") % {"count": count})


@admin.register(LedgerEntry)
class LedgerAdmin(admin.ModelAdmin):  # type: ignore[type-arg]
    list_display = ["created_at", "player", "amount", "reason", "note", "admin", "match"]
    list_filter = ["reason"]
    list_select_related = ["user", "admin"]
    search_fields = ["user__username", "note"]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: LedgerEntry | None = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: LedgerEntry | None = None) -> bool:
        return False

    @admin.display(description=_("player"))
    def player(self, entry: LedgerEntry) -> str:
        return entry.user.username if entry.user else gettext("(the house)")
