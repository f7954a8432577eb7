"""An organiser's form for the night's tables, and the form for a club's tournament."""

from collections.abc import Sequence
from typing import Any

from django import forms
from django.conf import settings
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from clubs.models import Club
from clubs.seating import suggest_tables
from friends.presence import Status
from game.localization import describe_clock
from game.rules import GAMES
from game.rules.interface import AnyRules
from game.rules.options import resolve_options
from game.schemas import DEFAULT_STAKE, DEFAULT_TURN_SECONDS, MAX_STAKE, TableRequest
from tournaments.schemas import TournamentRequest
from tournaments.web.forms import TournamentForm

_TURN_SECONDS = (15, 30, 60, 120, 0)
_MAX_COUNT = 999


class TablesForm(forms.Form):
    """How many tables of each game, and who is dealt to them. It starts from those online."""

    turn_seconds = forms.TypedChoiceField(
        label=_("Clock"), coerce=int, initial=DEFAULT_TURN_SECONDS
    )
    stake = forms.IntegerField(
        label=_("Stake"), min_value=0, max_value=MAX_STAKE, initial=DEFAULT_STAKE
    )

    def __init__(self, organiser: User, statuses: Sequence[Status], data: Any = None) -> None:
        super().__init__(data)
        fields: Any = self.fields
        fields["turn_seconds"].choices = [(s, describe_clock(s, 0, 0)) for s in _TURN_SECONDS]
        present = [each.user.pk for each in statuses if each.online and each.user != organiser]
        # Not a field, as someone who was ticked may have begun a match since, which is no error.
        ticked = data.getlist("people") if data else list(map(str, present))
        self.people = [(each, str(each.user.pk) in ticked) for each in statuses]
        seats = {
            name: rules.seats(resolve_options(rules.options, {})) for name, rules in GAMES.items()
        }
        counts = suggest_tables(seats, len(present))
        limit = min(settings.TEAHOUSE_CLUB_TABLES, _MAX_COUNT)
        for name, rules in GAMES.items():
            fields[name] = forms.IntegerField(
                label=gettext(rules.title),
                min_value=0,
                max_value=limit,
                initial=counts[name],
                required=False,
            )
            fields[f"{name}_rules"] = forms.TypedChoiceField(
                choices=list(enumerate(gettext(preset.label) for preset in rules.presets)),
                coerce=int,
                required=False,
                widget=forms.Select({"aria-label": f"{gettext(rules.title)}: {gettext('Rules')}"}),
            )

    @property
    def games(self) -> list[tuple[AnyRules, forms.BoundField, forms.BoundField]]:
        return [(rules, self[name], self[f"{name}_rules"]) for name, rules in GAMES.items()]

    @property
    def clock_and_stake(self) -> list[forms.BoundField]:
        return [self["turn_seconds"], self["stake"]]

    @property
    def ticked_ids(self) -> set[int]:
        return {status.user.pk for status, is_ticked in self.people if is_ticked}

    def build_requests(self) -> list[TableRequest]:
        data = self.cleaned_data
        return [
            TableRequest(
                name,
                dict(rules.presets[data[f"{name}_rules"] or 0].options),
                data["turn_seconds"],
                stake=data["stake"],
            )
            for name, rules in GAMES.items()
            for _table in range(data[name] or 0)
        ]


class ClubTournamentForm(TournamentForm):
    starts_at = forms.DateTimeField(
        label=_("Start time"),
        help_text=_("Leave it empty to start by hand."),
        required=False,
        widget=forms.DateTimeInput({"type": "datetime-local"}),
    )
    weekly = forms.BooleanField(label=_("Repeat every week"), required=False)

    def __init__(self, club: Club, rules: AnyRules, data: Any = None) -> None:
        super().__init__(rules, data)
        self.club = club
        del self.fields["private"]

    @property
    def name_fields(self) -> list[forms.BoundField]:
        return [self["title"], self["starts_at"], self["weekly"]]

    @property
    def switches(self) -> list[forms.BoundField]:
        return [self["casual"]]

    def build_request(self) -> TournamentRequest:
        request, data = super().build_request(), self.cleaned_data
        request.club, request.weekly = self.club.code, data["weekly"]
        request.starts_at = data["starts_at"]
        return request
