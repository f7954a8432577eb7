"""The game's column and filter, shared by the admin's lists."""

from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from game.rules import GAMES


@admin.display(description=_("Game"))
def game_title(row: Any) -> str:
    return gettext(GAMES[row.game].title)


class GameFilter(admin.SimpleListFilter):
    """Filter by game. Django's own filter would scan the table to list the games."""

    title = _("Game")
    parameter_name = "game"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [(name, gettext(rules.title)) for name, rules in GAMES.items()]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        return queryset.filter(game=self.value()) if self.value() in GAMES else queryset
