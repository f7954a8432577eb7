"""The form for a new tournament, and those for an organiser's decisions."""

from collections.abc import Sequence
from typing import Any

from django import forms
from django.conf import settings
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts.exceptions import Denied
from accounts.templatetags.account_tags import display_name
from game.forms import NO_CLOCK, RulesForm
from game.rules.interface import AnyRules
from game.schemas import DEFAULT_TURN_SECONDS, MAX_TITLE_LENGTH
from tournaments import schemas
from tournaments.models import Tournament
from tournaments.selectors import get_rounds_problem
from tournaments.web.display import TableDisplay
from tournaments.web.labels import FORMAT_DESCRIPTIONS

Format = Tournament.Format

_BREAK_SECONDS = (30, 60, 120, 300, 600)
_FIELDS_BY_ERROR = {
    "bad_title": "title",
    "bad_name": "name",
    "name_taken": "name",
    "bad_format": "format",
    "bad_rounds": "rounds",
    "bad_deals": "deals",
    "bad_clock": "clock",
    "bad_break": "break_seconds",
    "bad_start": "starts_at",
    "bad_reason": "reason",
    "bad_deal": "deal",
}


def find_field(form: forms.Form, error: Denied) -> str | None:
    """Return the name of the field that a service's refusal is about, if the form has it."""
    name = _FIELDS_BY_ERROR.get(error.code)
    return name if name in form.fields else None


def _make_count_field(label: Any, placeholder: Any = "", **options: Any) -> forms.IntegerField:
    """Return a field without bounds, so that a wrong number gets the service's own reason."""
    widget = forms.TextInput({"inputmode": "numeric", "autocomplete": "off"})
    widget.attrs["placeholder"] = placeholder
    return forms.IntegerField(label=label, widget=widget, **options)


class TournamentForm(RulesForm):
    title = forms.CharField(
        label=_("Title (optional)"),
        max_length=MAX_TITLE_LENGTH,
        required=False,
        widget=forms.TextInput({"placeholder": _("New Year cup"), "autocomplete": "off"}),
    )
    name = forms.CharField(
        label=_("Your name (optional)"),
        required=False,
        widget=forms.TextInput({"autocomplete": "nickname"}),
    )
    format = forms.CharField(label=_("Format"), initial=Format.SWISS)
    players = _make_count_field(_("Players expected"), _("Not sure"), required=False)
    rounds = _make_count_field(_("Rounds"), _("Automatic"), required=False)
    deals = _make_count_field(_("Deals a round"), initial=schemas.DEFAULT_DEALS)
    clock = forms.ChoiceField(label=_("Clock"), initial=f"{DEFAULT_TURN_SECONDS} 0 0")
    break_seconds = forms.TypedChoiceField(
        label=_("Next round"), coerce=int, empty_value=None, required=False
    )
    private = forms.BooleanField(label=_("Private: not listed on the site"), required=False)
    casual = forms.BooleanField(label=_("Casual: never rated"), required=False)

    def __init__(self, rules: AnyRules, data: Any = None, asks_name: bool = False) -> None:
        """`asks_name` is for a visitor, who becomes a guest by sending the form."""
        super().__init__(rules, data)
        fields: Any = self.fields
        fields["clock"].choices = [each for each in fields["clock"].choices if each[0] != NO_CLOCK]
        breaks = [(seconds, _describe_break(seconds)) for seconds in _BREAK_SECONDS]
        fields["break_seconds"].choices = [("", gettext("By hand")), *breaks]
        if rules.is_board_game:
            del fields["deals"]
        if not asks_name:
            del fields["name"]

    @property
    def formats(self) -> list[tuple[str, object, object]]:
        """Return the value, label and description of each format that suits the game."""
        other = Format.ROUND_ROBIN if self.rules.is_board_game else Format.DUPLICATE
        return [(f.value, f.label, FORMAT_DESCRIPTIONS[f]) for f in (Format.SWISS, other)]

    @property
    def name_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in ("title", "name") if name in self.fields]

    @property
    def schedule_fields(self) -> list[forms.BoundField]:
        names = "players", "rounds", "deals", "clock", "break_seconds"
        return [self[name] for name in names if name in self.fields]

    @property
    def switches(self) -> list[forms.BoundField]:
        return [self["private"], self["casual"]]

    def clean_players(self) -> int | None:
        players: int | None = self.cleaned_data["players"]
        if players is not None and players < 2:
            raise forms.ValidationError(gettext("A tournament needs at least two players."))
        limit = settings.TEAHOUSE_TOURNAMENT_PLAYERS
        if self.cleaned_data.get("format") == Format.ROUND_ROBIN:
            limit = min(limit, schemas.MAX_ROUND_ROBIN_PLAYERS)
        if (players or 0) > limit:
            message = gettext("This format takes at most %(limit)d players.")
            raise forms.ValidationError(message % {"limit": limit})
        return players

    def clean(self) -> None:
        if self.errors:
            return
        try:
            tournament = schemas.build_tournament(self.build_request())
        except Denied as error:
            # What is left is a house rule that does not suit the format.
            self.add_error(find_field(self, error) or "format", error.message)
            return
        rounds, players = self.cleaned_data["rounds"], self.cleaned_data["players"]
        if rounds and players and (problem := get_rounds_problem(tournament, rounds, players)):
            self.add_error("rounds", problem)

    def build_request(self) -> schemas.TournamentRequest:
        data = self.cleaned_data
        names = "format", "title", "rounds", "deals", "break_seconds"
        fields: dict[str, Any] = {name: data.get(name) for name in names} | self.get_clock()
        return schemas.TournamentRequest(
            game=self.rules.name,
            options=self.get_options(),
            public=not data.get("private"),
            rated=not data["casual"],
            **fields,
        )


class RoundsForm(forms.Form):
    rounds = _make_count_field(_("Rounds"))


class ReasonForm(forms.Form):
    reason = forms.CharField(
        label=_("Reason"),
        help_text=_("Everyone can read it."),
        max_length=schemas.MAX_REASON_LENGTH,
        widget=forms.TextInput({"autocomplete": "off"}),
    )


class CorrectionForm(ReasonForm):
    """A board game's winner, or each seat's score at cards: in duplicate, for one deal."""

    def __init__(self, tournament: Tournament, table: TableDisplay, data: Any = None) -> None:
        super().__init__(data)
        names = [display_name(seat.user) for seat in table.seats]
        self._seats = len(names)
        if tournament.is_duplicate:
            numbers = range(1, len(table.result.deals) + 1)
            choices = [(n - 1, gettext("Deal %(number)s") % {"number": n}) for n in numbers]
            self.fields["deal"] = forms.TypedChoiceField(
                label=gettext("Deal"), choices=choices, coerce=int
            )
        if tournament.rules.is_board_game:
            self.fields["winner"] = _make_winner_field(names)
        else:
            totals = () if tournament.is_duplicate else table.result.scores or ()
            for seat, name in enumerate(names):
                initial = totals[seat] if totals else None
                self.fields[f"score_{seat}"] = forms.IntegerField(label=name, initial=initial)
        self.fields["reason"] = self.fields.pop("reason")

    @property
    def scores(self) -> list[int]:
        data = self.cleaned_data
        if "winner" in data:
            return [data["winner"], -data["winner"]]
        return [data[f"score_{seat}"] for seat in range(self._seats)]


def _make_winner_field(names: Sequence[str]) -> forms.TypedChoiceField:
    """Return a field whose value is the first seat's score."""
    first, second = (gettext("%(name)s won") % {"name": name} for name in names)
    choices = [("", "—"), (1, first), (0, gettext("Drawn")), (-1, second)]
    return forms.TypedChoiceField(label=gettext("Result"), choices=choices, coerce=int)


def _describe_break(seconds: int) -> str:
    if seconds < 60:
        return gettext("After %(seconds)d s") % {"seconds": seconds}
    return gettext("After %(minutes)d min") % {"minutes": seconds // 60}
