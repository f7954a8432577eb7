from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from django.contrib import admin
from django.db.models import Exists, OuterRef, Prefetch, QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts.admin.actions import action_with_reason
from accounts.admin.base import ReadOnlyAdmin
from accounts.admin.csv_export import export_csv
from accounts.admin.forms import PlayerVisibleReasonForm
from accounts.admin.search import PlayerSearchMixin, build_user_condition, should_scan_in_list_order
from accounts.authentication import get_logged_in_user
from accounts.models import LedgerEntry, User
from accounts.templatetags.account_tags import display_name, signed
from game.admin.games import GameFilter, game_title
from game.models import Match, Result
from game.services import void_matches


class VoidForm(PlayerVisibleReasonForm):
    explanation = _(
        "What is listed will be reversed. Later rewards, streaks, penalties and ratings are then "
        "worked out again, as if the match had never been played. This cannot be undone."
    )

    def preview(self, subject: Match) -> tuple[str, list[str]]:
        players = ", ".join(display_name(row.user) for row in subject.results.all())
        name = f"{subject} · {players}" if players else str(subject)
        if subject.sealed and subject.ended_at:
            return name, [gettext("Its cards are still in play. Void it once the record opens.")]
        if subject.sealed:
            return name, [gettext("Not over yet, so it will be left as it is.")]
        if subject.unranked == Match.Unranked.VOIDED:
            return name, [gettext("Voided already.")]
        return name, _describe_effects(subject) or [gettext("It moved no points and no rating.")]


@action_with_reason(_("Void the match"), VoidForm)
def void(_admin: Any, request: HttpRequest, form: VoidForm) -> Iterable[Match]:
    return void_matches(form.rows, form.cleaned_data["note"], get_logged_in_user(request))


def _describe_effects(match: Match) -> list[str]:
    """Return a line for each player, with what the match gave them or cost them."""
    effects: defaultdict[User | None, list[str]] = defaultdict(list)
    entries = LedgerEntry.objects.filter(match=match.pk, user__isnull=False).exclude(amount=0)
    for entry in entries.select_related("user").order_by("pk"):
        effects[entry.user].append(f"{entry.get_reason_display()} {signed(entry.amount)}")
    for row in match.results.all():
        if row.rating_change:
            effects[row.user].append(f"{gettext('Rating')} {signed(row.rating_change)}")
    return [f"{display_name(user)}: {', '.join(parts)}" for user, parts in effects.items()]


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
        # An admin may be playing in the duplicate round, and a score tells who held good cards.
        rows = [] if match.sealed else match.results.all()
        return ", ".join(f"{display_name(row.user)} {signed(row.score)}" for row in rows)

    @admin.display(description=_("state"))
    def state(self, match: Match) -> str:
        if match.ended_at is None:
            return gettext("Playing")
        if match.sealed:
            return gettext("Not shown yet")
        return match.get_unranked_display() or (gettext("Rated") if match.receipt else "")

    @admin.display(description=_("ledger"))
    def ledger_link(self, match: Match) -> str:
        url = reverse("admin:accounts_ledgerentry_changelist", query={"match": match.pk})
        return format_html('<a href="{}">{}</a>', url, gettext("See the ledger"))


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
        shown = Result.objects.exclude(match__in=Match.objects.filter(sealed=True))
        return shown.select_related("match", "user").defer("match__record").order_by("-pk")

    @admin.display(description=_("time"))
    def time(self, result: Result) -> Any:
        return result.match.ended_at

    @admin.display(description=_("Rating"))
    def shown_rating(self, result: Result) -> str | int | None:
        return f"{result.rating}?" if result.is_provisional else result.rating

    @admin.display(description=_("player"))
    def player(self, result: Result) -> str:
        return display_name(result.user)
