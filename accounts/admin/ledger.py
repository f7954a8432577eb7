from django.contrib import admin
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts.admin.csv_export import export_csv
from accounts.admin.lists import ReadOnlyAdmin
from accounts.admin.search import PlayerSearchMixin
from accounts.models import LedgerEntry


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
