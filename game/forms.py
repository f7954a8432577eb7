"""The form for a game's house rules and clock, built from what the game declares."""

import json
from typing import Any, ClassVar

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from game.localization import describe_clock
from game.rules.interface import AnyRules
from game.rules.options import Value, resolve_options

# Seconds for a move, for the match, and added by each move.
_MOVE_CLOCKS = [(15, 0, 0), (30, 0, 0), (60, 0, 0), (120, 0, 0), (0, 0, 0)]
_MATCH_CLOCKS = [(0, 180, 2), (0, 600, 5), (0, 1800, 20)]
NO_CLOCK = "0 0 0"


class RulesForm(forms.Form):
    """The choices that every table has: the game's options and a clock."""

    detail_names: ClassVar[tuple[str, ...]] = ()
    """The fields that are folded away with the house rules."""

    clock = forms.ChoiceField(label=_("Clock"), initial=NO_CLOCK)

    def __init__(self, rules: AnyRules, data: Any = None, initial: Any = None) -> None:
        super().__init__(data, initial=initial)
        self.rules = rules
        self.fields["clock"].choices = _build_clock_choices(rules)  # type: ignore[attr-defined]
        for option in rules.options:
            choices = [(json.dumps(value), gettext(text)) for value, text in option.choices.items()]
            self.fields[f"option_{option.name}"] = forms.ChoiceField(
                label=gettext(option.label), choices=choices, initial=json.dumps(option.default)
            )

    @property
    def detail_fields(self) -> list[forms.BoundField]:
        options = [f"option_{option.name}" for option in self.rules.options]
        return [self[name] for name in (*options, *self.detail_names)]

    @property
    def presets(self) -> list[tuple[str, str]]:
        """Return each preset's label, with the values that it gives the fields, as JSON."""
        found = []
        for preset in self.rules.presets:
            options = resolve_options(self.rules.options, preset.options)
            values = {f"option_{name}": json.dumps(value) for name, value in options.items()}
            found.append((gettext(preset.label), json.dumps(values)))
        return found

    def get_clock(self) -> dict[str, int]:
        """Return the chosen clock, under the names that a request gives its fields."""
        names = "turn_seconds", "total_seconds", "increment_seconds"
        return dict(zip(names, map(int, self.cleaned_data["clock"].split()), strict=True))

    def get_options(self) -> dict[str, Value]:
        names = [option.name for option in self.rules.options]
        return {name: json.loads(self.cleaned_data[f"option_{name}"]) for name in names}


def _build_clock_choices(rules: AnyRules) -> list[tuple[str, str]]:
    clocks = _MOVE_CLOCKS + (_MATCH_CLOCKS if rules.is_board_game else [])
    return [(" ".join(map(str, clock)), describe_clock(*clock)) for clock in clocks]
