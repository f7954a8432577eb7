"""The form for a new table, built from what its game declares."""

import json
from typing import Any

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from game import schemas
from game.localization import describe_clock
from game.rules.interface import AnyRules
from game.rules.options import resolve_options

_MAIN_FIELDS = ["clock", "stake", "casual", "private"]
# Seconds for a move, for the match, and added by each move.
_MOVE_CLOCKS = [(15, 0, 0), (30, 0, 0), (60, 0, 0), (120, 0, 0), (0, 0, 0)]
_MATCH_CLOCKS = [(0, 180, 2), (0, 600, 5), (0, 1800, 20)]


class TableForm(forms.Form):
    clock = forms.ChoiceField(label=_("Clock"), initial=f"{schemas.DEFAULT_TURN_SECONDS} 0 0")
    stake = forms.IntegerField(
        label=_("Stake"), min_value=0, max_value=schemas.MAX_STAKE, initial=schemas.DEFAULT_STAKE
    )
    casual = forms.BooleanField(
        label=_("Casual: never rated, so always with hints"), required=False
    )
    private = forms.BooleanField(label=_("Private: only with the code or link"), required=False)
    title = forms.CharField(
        label=_("Name of the table"), max_length=schemas.MAX_TITLE_LENGTH, required=False
    )
    max_watchers = forms.IntegerField(
        label=_("Maximum watchers"), min_value=0, max_value=schemas.MAX_WATCHERS, required=False
    )
    locked = forms.BooleanField(label=_("Lock once play starts"), required=False)

    def __init__(self, rules: AnyRules, data: Any = None) -> None:
        super().__init__(data)
        self.rules = rules
        self.fields["clock"].choices = _build_clock_choices(rules)  # type: ignore[attr-defined]
        for option in rules.options:
            choices = [(json.dumps(value), gettext(text)) for value, text in option.choices.items()]
            field = forms.ChoiceField(label=gettext(option.label), choices=choices)
            self.fields[f"option_{option.name}"] = field
        self.order_fields([*_MAIN_FIELDS, *(f"option_{option.name}" for option in rules.options)])

    @property
    def main_fields(self) -> list[forms.BoundField]:
        return [field for field in self if field.name in _MAIN_FIELDS]

    @property
    def detail_fields(self) -> list[forms.BoundField]:
        return [field for field in self if field.name not in _MAIN_FIELDS]

    @property
    def presets(self) -> list[tuple[str, str]]:
        """Return each preset's label, with the values that it gives the fields, as JSON."""
        found = []
        for preset in self.rules.presets:
            options = resolve_options(self.rules.options, preset.options)
            values = {f"option_{name}": json.dumps(value) for name, value in options.items()}
            found.append((gettext(preset.label), json.dumps(values)))
        return found

    def build_request(self, opponents: str) -> schemas.TableRequest:
        data = self.cleaned_data
        turn, total, increment = map(int, data["clock"].split())
        # Against the computer or at one screen, a board game has a clock only if one was chosen.
        if opponents and self.rules.is_board_game and "clock" not in self.changed_data:
            turn = 0
        names = [option.name for option in self.rules.options]
        return schemas.TableRequest(
            self.rules.name,
            {name: json.loads(data[f"option_{name}"]) for name in names},
            turn_seconds=turn,
            total_seconds=total,
            increment_seconds=increment,
            stake=data["stake"],
            public=not data["private"],
            max_watchers=data["max_watchers"],
            title=data["title"],
            locked=data["locked"],
            rated=not data["casual"],
        )


def _build_clock_choices(rules: AnyRules) -> list[tuple[str, str]]:
    clocks = _MOVE_CLOCKS + (_MATCH_CLOCKS if rules.is_board_game else [])
    return [(" ".join(map(str, clock)), describe_clock(*clock)) for clock in clocks]
