from typing import Any

from django.contrib import admin
from django.db.models import Exists, OuterRef, Prefetch, QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts.admin.csv_export import export_csv
from accounts.admin.lists import ReadOnlyAdmin
from accounts.admin.search import PlayerSearchMixin, build_user_condition, should_scan_in_list_order
from accounts.models import User
from accounts.templatetags.account_tags import display_name, signed
from game.admin.games import GameFilter, game_title
from game.admin.voiding import void
from game.models import Match, Result


@admin.register(Match)
class MatchAdmin(PlayerSearchMixin, ReadOnlyAdmin):
    list_display = ["started_at", game_title, "scores", "stake", "state", "ledger_link"]
    list_display_links = None
    list_filter = [GameFilter]
    fields = ["started_at", "scores", "stake", "state", "ledger_link"]
    search_fields = ["results__user"]
    linked_filters = ["results__user"]
    ordering = ["-started_at", "-id"]
    actions = [void]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Match]:
        seats = Prefetch("results", Result.objects.select_related("user").order_by("seat"))
        return Match.objects.defer("record").prefetch_related(seats).order_by(*self.ordering)

    def filter_by_players(self, players: QuerySet[User], rows: QuerySet[Match]) -> QuerySet[Match]:
        if should_scan_in_list_order(players, Result):
            theirs = Result.objects.filter(build_user_condition(players), match=OuterRef("pk"))
            return rows.filter(Exists(theirs))
        return rows.filter(pk__in=Result.objects.filter(user__in=players).values("match"))

    @admin.display(description=_("Results"))
    def scores(self, match: Match) -> str:
        return ", ".join(
            f"{display_name(row.user)} {signed(row.score)}" for row in match.results.all()
        )

    @admin.display(description=_("state"))
    def state(self, match: Match) -> str:
        if match.ended_at is None:
            return gettext("Playing")
        return match.get_unranked_display() or (gettext("Rated") if match.receipt else "")

    @admin.display(description=_("ledger"))
    def ledger_link(self, match: Match) -> str:
        page = reverse("admin:accounts_ledgerentry_changelist")
        return format_html(
            '<a href="{}?match={}">{}</a>', page, match.pk, gettext("See the ledger")
        )


@admin.register(Result)
class ResultAdmin(PlayerSearchMixin, ReadOnlyAdmin):
    list_display = ["time", game_title, "player", "score", "shown_rating", "voided"]
    list_display_links = None
    list_filter = [GameFilter]
    fields = ["score", "rating", "voided"]
    search_fields = ["user"]
    actions = [export_csv]
    csv_columns = {
        "time": "match__ended_at",
        "match": "match",
        "game": "game",
        "seat": "seat",
        "player": "user__username",
        "score": "score",
        "stake": "match__stake",
        "rating": "rating",
        "voided": "voided",
    }

    def get_queryset(self, request: HttpRequest) -> QuerySet[Result]:
        return Result.objects.select_related("match", "user").defer("match__record").order_by("-pk")

    @admin.display(description=_("time"))
    def time(self, result: Result) -> Any:
        return result.match.ended_at

    @admin.display(description=_("Rating"))
    def shown_rating(self, result: Result) -> str | int | None:
        return f"{result.rating}?" if result.is_provisional else result.rating

    @admin.display(description=_("player"))
    def player(self, result: Result) -> str:
        return display_name(result.user)
