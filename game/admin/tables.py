from collections.abc import Iterable
from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts.admin.actions import ReasonForm, action_with_reason
from accounts.admin.base import ReadOnlyAdmin
from accounts.templatetags.account_tags import add_bot_label
from game import services
from game.admin.games import GameFilter, game_title
from game.models import IS_OPEN, Table

_PHASES = {"waiting": _("Waiting"), "playing": _("Playing"), "finished": _("Between matches")}


class CloseForm(ReasonForm):
    def clean(self) -> None:
        """Replay the logs now, before the action's transaction takes any lock."""
        self.changes = services.TableChanges()
        for table in self.rows:
            self.changes.change(table, services.close_table)


@action_with_reason(_("Close the table, voiding its match"), CloseForm)
def close(_admin: Any, request: HttpRequest, form: CloseForm) -> Iterable[Table]:
    form.changes.save()
    return form.rows


@admin.register(Table)
class TableAdmin(ReadOnlyAdmin):
    list_display = ["code", game_title, "name", "state", "people", "public", "created_at", "watch"]
    list_display_links = None
    list_filter = [GameFilter]
    fields = ["code", "created_at"]
    search_fields = ["code__exact"]
    search_help_text = _("A table's code.")
    ordering = ["-id"]
    actions = [close]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Table]:
        return Table.objects.filter(IS_OPEN).order_by("-id")

    @admin.display(description=_("name"))
    def name(self, table: Table) -> str:
        return str(table.terms.get("title", ""))

    @admin.display(description=_("state"))
    def state(self, table: Table) -> str:
        return str(_PHASES[table.phase])

    @admin.display(description=_("players"))
    def people(self, table: Table) -> str:
        return ", ".join(
            gettext("Computer") if seat["bot"] else add_bot_label(seat["name"], seat.get("program"))
            for seat in table.seats
            if seat
        )

    @admin.display(description=_("Watch"))
    def watch(self, table: Table) -> str:
        url = reverse("table", args=[table.code], query={"watch": 1})
        return format_html('<a href="{}">{}</a>', url, gettext("Watch"))
