from datetime import datetime, timedelta
from typing import Any

from django import forms
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts.admin.actions import ReasonForm
from accounts.models import Season, User
from accounts.moderation.bans import set_banned
from accounts.names import validate_name

_HOURS_PER_CENTURY = 876_000


class PlayerVisibleReasonForm(ReasonForm):
    note = forms.CharField(label=_("Reason"), max_length=200, help_text=_("The player sees this."))


class AdjustmentForm(PlayerVisibleReasonForm):
    field_order = ["amount"]
    amount = forms.IntegerField(
        label=_("Amount"),
        min_value=-1_000_000_000,
        max_value=1_000_000_000,
        help_text=_("Below zero takes points away."),
    )

    def clean_amount(self) -> int:
        amount: int = self.cleaned_data["amount"]
        if amount == 0:
            raise forms.ValidationError(_("Zero would change nothing."))
        return amount

    @property
    def detail(self) -> str:
        return f"{self.cleaned_data['amount']:+}"


class MuteForm(ReasonForm):
    field_order = ["hours"]
    hours = forms.IntegerField(
        label=_("Hours"), min_value=1, max_value=_HOURS_PER_CENTURY, initial=24
    )

    @property
    def until(self) -> datetime:
        return timezone.now() + timedelta(hours=self.cleaned_data["hours"])

    @property
    def detail(self) -> str:
        return f"{self.cleaned_data['hours']} h"


class BanForm(PlayerVisibleReasonForm):
    field_order = ["days"]
    days = forms.IntegerField(
        label=_("Days"),
        required=False,
        min_value=1,
        max_value=_HOURS_PER_CENTURY // 24,
        help_text=_("Leave empty for a ban with no end."),
    )

    def ban(self, users: QuerySet[User]) -> None:
        days = self.cleaned_data["days"]
        until = timezone.now() + timedelta(days=days) if days else None
        set_banned(users, True, reason=self.cleaned_data["note"], until=until)

    @property
    def detail(self) -> str:
        return f"{days} d" if (days := self.cleaned_data["days"]) else ""


class RenameForm(ReasonForm):
    field_order = ["name"]
    name = forms.CharField(
        label=_("New name"),
        required=False,
        validators=[validate_name],
        help_text=_("Leave empty to give each a plain name with a number."),
    )

    def clean_name(self) -> str:
        name: str = self.cleaned_data["name"]
        if name and len(self.rows) != 1:
            raise forms.ValidationError(gettext("Only one player can have that name."))
        if name and User.objects.is_name_taken(name, other_than=self.rows[0]):
            raise forms.ValidationError(gettext("That name is taken."))
        return name

    @property
    def detail(self) -> str:
        return f"→ {name}" if (name := self.cleaned_data["name"]) else ""


def _validate_year(moment: datetime) -> None:
    """Refuse a far-off year, whose time could be stored but not shown in another zone."""
    if not 2000 <= moment.year <= 2999:
        raise forms.ValidationError(gettext("Choose a year from 2000 to 2999."))


class PeriodForm(forms.ModelForm):  # type: ignore[type-arg]
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for name in {"starts_at", "ends_at"} & self.fields.keys():
            self.fields[name].validators.append(_validate_year)


class SeasonForm(PeriodForm):
    """Refuses overlaps, and changes to the past, whose matches are already counted."""

    class Meta:
        model = Season
        fields = ["name", "starts_at", "ends_at"]

    def clean(self) -> dict[str, Any]:
        data, now = self.cleaned_data, timezone.now()
        if self.errors:
            return data
        for name in {"starts_at", "ends_at"} & set(self.changed_data):
            if data[name] and data[name] < now - timedelta(minutes=5):
                raise forms.ValidationError(gettext("A season cannot start or end in the past."))
        if "starts_at" in self.fields:
            data["starts_at"] = max(data["starts_at"] or now, now)
        starts_at = data.get("starts_at") or self.instance.starts_at
        ends_at = data.get("ends_at", self.instance.ends_at)
        if ends_at and ends_at <= starts_at:
            raise forms.ValidationError(gettext("The end must come after the start."))
        # A season with no end of its own ends when the next one starts.
        overlap = Q(starts_at=starts_at) | Q(starts_at__lt=starts_at, ends_at__gt=starts_at)
        if ends_at:
            overlap |= Q(starts_at__gt=starts_at, starts_at__lt=ends_at)
        if clash := Season.objects.exclude(pk=self.instance.pk).filter(overlap).first():
            raise forms.ValidationError(gettext("That overlaps %(name)s.") % {"name": clash})
        return data
