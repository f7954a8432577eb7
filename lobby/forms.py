"""The forms for a new table."""

from typing import Any, ClassVar

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts.exceptions import Denied
from game import schemas
from game.forms import RulesForm
from game.localization import describe_clock, name_house_rules
from game.rules.interface import Seat


def _make_stake_field() -> forms.IntegerField:
    return forms.IntegerField(
        label=_("Stake"), min_value=0, max_value=schemas.MAX_STAKE, initial=schemas.DEFAULT_STAKE
    )


def _make_name_field(label: Any) -> forms.CharField:
    return forms.CharField(
        label=label,
        max_length=schemas.MAX_SIDE_NAME_LENGTH,
        required=False,
        widget=forms.TextInput({"placeholder": _("Name"), "autocomplete": "off"}),
    )


class NewTableForm(RulesForm):
    """The base of the forms that open a table."""

    company: ClassVar[str]
    """Whom the form's table is for, as the `with` of its page's URL names them."""

    @property
    def clock_and_stake(self) -> list[forms.BoundField]:
        return [self[name] for name in ("clock", "stake") if name in self.fields]

    def build_request(self, **terms: Any) -> schemas.TableRequest:
        terms |= self.get_clock()
        return schemas.TableRequest(self.rules.name, self.get_options(), **terms)


class TableForm(NewTableForm):
    """A table that other people join."""

    company = "friends"
    detail_names = ("title", "max_watchers", "locked")

    clock = forms.ChoiceField(label=_("Clock"), initial=f"{schemas.DEFAULT_TURN_SECONDS} 0 0")
    stake = _make_stake_field()
    code = forms.CharField(
        label=_("Table number"),
        required=False,
        help_text=_(
            "Choose six digits of your own, or leave this empty. "
            "An easy number makes a private table easy to find."
        ),
        widget=forms.TextInput(
            {"inputmode": "numeric", "autocomplete": "off", "placeholder": _("Any number")}
        ),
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

    @property
    def switches(self) -> list[forms.BoundField]:
        return [self["private"], self["casual"]]

    def clean_code(self) -> str | None:
        try:
            return schemas.clean_code(self.cleaned_data["code"])
        except Denied as error:
            raise forms.ValidationError(error.message) from None

    def build_request(self, **terms: Any) -> schemas.TableRequest:
        data = self.cleaned_data
        terms |= {name: data[name] for name in ("stake", "code", *self.detail_names)}
        return super().build_request(public=not data["private"], rated=not data["casual"], **terms)


class ComputerForm(NewTableForm):
    """A table where computers take the other seats."""

    company = "computer"

    stake = _make_stake_field()
    colour = forms.ChoiceField(
        label=_("Your colour"),
        choices=[("swap", _("Swap each game")), ("black", _("Black")), ("white", _("White"))],
        initial="swap",
        required=False,
    )

    @property
    def seat(self) -> Seat:
        return int(self._colour == "white")

    @property
    def summary(self) -> list[str]:
        """Name the rules, and the colour and the clock if they were chosen."""
        wanted = self.build_request()
        clock = wanted.turn_seconds or 0, wanted.total_seconds, wanted.increment_seconds
        colours = {"black": gettext("Black"), "white": gettext("White")}
        parts = [
            name_house_rules(self.rules, self.get_options()),
            colours.get(self._colour, ""),
            describe_clock(*clock) if any(clock) else "",
        ]
        return [part for part in parts if part]

    @property
    def _colour(self) -> str:
        chosen: str = self.cleaned_data["colour"]
        return chosen if self.rules.is_board_game and chosen != "swap" else ""

    def build_request(self, **terms: Any) -> schemas.TableRequest:
        terms |= {"stake": self.cleaned_data["stake"], "keep_colours": bool(self._colour)}
        return super().build_request(public=False, **terms)


class OneScreenForm(NewTableForm):
    """A board for two people who share a screen."""

    company = "one_screen"

    first_name = _make_name_field(_("Black"))
    second_name = _make_name_field(_("White"))

    @property
    def name_fields(self) -> list[forms.BoundField]:
        return [self["first_name"], self["second_name"]]

    def build_request(self, **terms: Any) -> schemas.TableRequest:
        names = self.cleaned_data["first_name"], self.cleaned_data["second_name"]
        return super().build_request(one_screen=True, names=names, **terms)
