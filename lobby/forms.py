from django import forms
from django.utils.text import format_lazy
from django.utils.translation import gettext_lazy as _

from game.rules import GAMES
from game.storage.opening import DEFAULT_STAKE, DEFAULT_TURN_SECONDS, HIGHEST_STAKE, Wish

_CLOCKS = [(seconds, format_lazy(_("{} seconds"), seconds)) for seconds in (15, 30, 60, 120)]


class TableForm(forms.Form):
    game = forms.ChoiceField(choices=[(game, game) for game in GAMES], widget=forms.HiddenInput)
    turn_seconds = forms.TypedChoiceField(
        label=_("Time for a turn"),
        choices=[*_CLOCKS, (0, _("No clock"))],
        coerce=int,
        initial=DEFAULT_TURN_SECONDS,
    )
    stake = forms.IntegerField(
        label=_("Stake"), min_value=0, max_value=HIGHEST_STAKE, initial=DEFAULT_STAKE
    )
    private = forms.BooleanField(label=_("Private: only with the code or link"), required=False)

    def wish(self) -> Wish:
        data = self.cleaned_data
        return Wish(
            data["game"],
            turn_seconds=data["turn_seconds"],
            stake=data["stake"],
            public=not data["private"],
        )
