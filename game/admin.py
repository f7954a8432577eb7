from django.contrib import admin
from django.http import HttpRequest

from game.models import ChatReport


@admin.register(ChatReport)
class ChatReportAdmin(admin.ModelAdmin):  # type: ignore[type-arg]
    list_display = ["created_at", "speaker", "text", "reporter", "handled"]
    list_filter = ["handled"]
    list_select_related = ["speaker", "reporter"]
    readonly_fields = ["created_at", "speaker", "text", "context", "reporter"]
    fields = [*readonly_fields, "handled"]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False
