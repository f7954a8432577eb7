"""The admin page of the site's name, logo, welcome text and invitation code."""

import secrets
from typing import Any

from django import forms
from django.contrib import admin
from django.db import transaction
from django.http import HttpRequest
from django.utils.html import format_html
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts.admin.base import SingleRowAdmin
from accounts.branding import Branding, expire_branding
from accounts.invitations import MIN_CODE_LENGTH, normalize_code
from accounts.models import SiteProfile
from accounts.profile.photos import convert_picture


class SiteProfileForm(forms.ModelForm):  # type: ignore[type-arg]
    upload = forms.FileField(
        label=_("New logo"),
        required=False,
        widget=forms.FileInput({"accept": "image/*"}),
        help_text=_("A square picture looks best. It is also the icon on a phone's home screen."),
    )
    remove_logo = forms.BooleanField(label=_("Remove the logo"), required=False)

    class Meta:
        model = SiteProfile
        fields = ["name", "welcome", "invitation_code"]
        widgets = {
            "welcome": forms.Textarea({"rows": 3}),
            "invitation_code": forms.TextInput({"autocomplete": "off"}),
        }

    def clean_name(self) -> str:
        """Keep the name on one line, as it goes into the subjects of mails."""
        return " ".join(self.cleaned_data["name"].split())

    def clean_invitation_code(self) -> str:
        code: str = self.cleaned_data["invitation_code"]
        if code and len(normalize_code(code)) < MIN_CODE_LENGTH:
            message = gettext("Use at least %(limit)d letters, digits or Chinese characters.")
            raise forms.ValidationError(message % {"limit": MIN_CODE_LENGTH})
        return code

    def clean_upload(self) -> dict[str, Any]:
        """Return the new values of the logo's columns, or nothing if no file was sent."""
        if not (upload := self.cleaned_data["upload"]):
            return {}
        pictures = {kind: convert_picture(upload, kind) for kind in ("logo", "icon")}
        return {"logo_key": secrets.token_hex(8), **pictures}


@admin.register(SiteProfile)
class SiteProfileAdmin(SingleRowAdmin):
    form = SiteProfileForm
    readonly_fields = ["current_logo"]

    def get_fieldsets(self, request: HttpRequest, obj: Any = None) -> Any:
        logo = ["current_logo"]
        if self.has_change_permission(request):
            logo += ["upload", "remove_logo"] if obj and obj.logo_key else ["upload"]
        return [
            (None, {"fields": ["name", "welcome", *logo]}),
            (_("Who may come"), {"fields": ["invitation_code"]}),
        ]

    @admin.display(description=_("logo"))
    def current_logo(self, profile: SiteProfile) -> str:
        url = Branding(logo_key=profile.logo_key).logo_url
        return format_html('<img src="{}" alt="{}" width="64" height="64">', url, _("logo"))

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        super().save_model(request, obj, form, change)
        if new_logo := form.cleaned_data["upload"]:
            SiteProfile.objects.update(**new_logo)
        elif form.cleaned_data["remove_logo"]:
            SiteProfile.objects.update(logo_key="", logo=b"", icon=b"")
        transaction.on_commit(expire_branding)
