"""The admin's list of notifications. It leaves out their text, which may name a private table."""

from django.contrib import admin

from accounts.admin.base import ReadOnlyAdmin
from accounts.admin.search import PlayerSearchMixin
from accounts.models import Notification


@admin.register(Notification)
class NotificationAdmin(PlayerSearchMixin, ReadOnlyAdmin):
    list_display = ["created_at", "user", "kind", "sender", "read"]
    fields = ["created_at", "user", "kind", "sender", "read"]
    list_filter = ["kind"]
    list_select_related = ["user", "sender"]
    search_fields = ["user__username"]
    ordering = ["-id"]
