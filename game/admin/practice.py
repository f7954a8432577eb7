from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from accounts.admin.base import ReadOnlyAdmin
from accounts.admin.search import PlayerSearchMixin
from accounts.templatetags.account_tags import display_name, signed
from game.admin.games import GameFilter, game_title
from game.models import PracticeResult


@admin.register(PracticeResult)
class PracticeResultAdmin(PlayerSearchMixin, ReadOnlyAdmin):
    list_display = ["match", game_title, "player", "shown_rating"]
    list_display_links = None
    list_filter = [GameFilter]
    fields = ["player", "shown_rating"]
    search_fields = ["user"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[PracticeResult]:
        rows = PracticeResult.objects.select_related("match", "user")
        return rows.defer("match__record").order_by("-pk")

    @admin.display(description=_("player"))
    def player(self, result: PracticeResult) -> str:
        return display_name(result.user)

    @admin.display(description=_("Practice rating"))
    def shown_rating(self, result: PracticeResult) -> str:
        if result.change is None:
            return result.get_exemption_display()
        return f"{result.rating} ({signed(result.change)})"
