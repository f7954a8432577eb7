"""Tournaments, their players and their chat in the admin. No page here shows a seed or a deal."""

from collections.abc import Callable, Iterable
from typing import Any

from django.contrib import admin, messages
from django.core.exceptions import BadRequest
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts.admin.actions import ReasonForm, action_with_reason
from accounts.admin.base import LongListAdmin, ReadOnlyAdmin
from accounts.admin.csv_export import export_csv
from accounts.authentication import get_logged_in_user
from accounts.exceptions import Denied
from accounts.models import User
from game.live_pages.chat_admin import ReportedFilter, dismiss
from tournaments import services
from tournaments.models import ChatLine, Participant, Tournament

_FACTS = ("code", "name", "format", "phase", "round", "organiser", "public", "created_at")
_REWARDS = ["first_reward", "second_reward", "third_reward"]


class PublicReasonForm(ReasonForm):
    explanation = _("All the players can read the reason.")


def _decide_each(
    request: HttpRequest, form: ReasonForm, decide: Callable[[Any, User, str], None]
) -> list[Any]:
    """Make the decision for each row, and return the rows for which it was not refused."""
    changed = []
    for row in form.rows:
        try:
            decide(row, get_logged_in_user(request), form.cleaned_data["note"])
        except Denied as error:
            messages.error(request, f"{row}: {error.message}")
        else:
            changed.append(row)
    return changed


@action_with_reason(_("End after this round"), PublicReasonForm)
def end(_admin: Any, request: HttpRequest, form: ReasonForm) -> Iterable[Tournament]:
    return _decide_each(request, form, services.end_tournament)


@action_with_reason(_("Cancel the tournament"), PublicReasonForm)
def cancel(_admin: Any, request: HttpRequest, form: ReasonForm) -> Iterable[Tournament]:
    return _decide_each(request, form, services.cancel_tournament)


@action_with_reason(_("Remove from the tournament"), PublicReasonForm, permission="manage")
def remove(_admin: Any, request: HttpRequest, form: ReasonForm) -> Iterable[Participant]:
    def remove_one(participant: Participant, user: User, reason: str) -> None:
        services.remove_player(participant.tournament, user, participant.pk, reason)

    return _decide_each(request, form, remove_one)


@action_with_reason(_("Delete the line"), permission="manage")
def delete_line(_admin: Any, request: HttpRequest, form: ReasonForm) -> Iterable[ChatLine]:
    for line in form.rows:
        services.delete_chat_line(line.tournament, get_logged_in_user(request), line.pk)
    return form.rows


@admin.register(Tournament)
class TournamentAdmin(LongListAdmin):
    list_display = _FACTS
    list_filter = ["phase", "format"]
    list_select_related = ["organiser"]
    readonly_fields = [*_FACTS, "links"]
    fields = [*_FACTS, "links", *_REWARDS]
    search_fields = ["code__exact", "title"]
    ordering = ["-id"]
    actions = [end, cancel]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def lookup_allowed(self, lookup: str, value: Any, request: Any = None) -> bool:
        # Django allows a filter on any column, and repeated comparisons would reveal the seed.
        if lookup.startswith("seed"):
            raise BadRequest("This list has no such filter.")
        return super().lookup_allowed(lookup, value, request)

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        services.set_rewards(obj, obj.first_reward, obj.second_reward, obj.third_reward)

    @admin.display(description=_("name"))
    def name(self, tournament: Tournament) -> str:
        return str(tournament)

    @admin.display(description=_("See also"))
    def links(self, tournament: Tournament) -> str:
        players = reverse(
            "admin:tournaments_participant_changelist", query={"tournament": tournament.pk}
        )
        page = tournament.get_absolute_url(), gettext("Standings")
        html = '<a href="{}">{}</a> · <a href="{}">{}</a>'
        return format_html(html, *page, players, gettext("Players"))


class _TournamentRowAdmin(ReadOnlyAdmin):
    list_display_links = None
    fields = ["tournament", "player"]
    list_select_related = ["tournament", "user"]
    linked_filters = ["tournament"]
    search_fields = ["tournament__code__exact", "user__username__exact"]
    search_help_text = _("A tournament's code, or a player's name.")
    ordering = ["-id"]

    def has_manage_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("tournaments.change_tournament")

    @admin.display(description=_("player"))
    def player(self, row: Participant | ChatLine) -> str:
        url = reverse("admin:accounts_user_change", args=[row.user_id])
        return format_html('<a href="{}">{}</a>', url, row.user)


@admin.register(Participant)
class ParticipantAdmin(_TournamentRowAdmin):
    list_display = ["tournament", "player", "status", "place", "reward", "entered_at"]
    list_filter = ["status"]
    actions = [remove, export_csv]
    csv_columns = {
        "tournament": "tournament__code",
        "player": "user__username",
        "status": "status",
        "place": "place",
        "reward": "reward",
    }


@admin.register(ChatLine)
class ChatLineAdmin(_TournamentRowAdmin):
    list_display = ["created_at", "tournament", "player", "text"]
    list_filter = [ReportedFilter]
    actions = [dismiss, delete_line]
