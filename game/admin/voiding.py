"""The admin action that voids matches, and its confirmation page."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from django.http import HttpRequest
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts.admin.actions import action_with_reason
from accounts.admin.forms import PlayerVisibleReasonForm
from accounts.authentication import get_logged_in_user
from accounts.models import LedgerEntry, User
from accounts.templatetags.account_tags import display_name, signed
from game.models import Match
from game.services import void_matches


class VoidForm(PlayerVisibleReasonForm):
    explanation = _(
        "What is listed will be reversed. Later rewards, streaks, penalties and ratings are then "
        "worked out again, as if the match had never been played. This cannot be undone."
    )

    def preview(self, subject: Match) -> tuple[str, list[str]]:
        players = ", ".join(display_name(row.user) for row in subject.results.all())
        name = f"{subject} · {players}" if players else str(subject)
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
