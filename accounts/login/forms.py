from typing import Any

from allauth.account import forms as allauth_forms
from django import forms
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from accounts.throttle import counting_guess


class _PlainLabels(forms.BaseForm):
    """Our labels stand above the fields, so allauth's placeholders would say them twice."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for name, field in self.fields.items():
            field.widget.attrs.pop("placeholder", None)
            field.help_text = _("At least 8 characters.") if name == "password1" else ""
            if name in ("login", "username"):
                field.label = _("Name")


class SignupForm(_PlainLabels, allauth_forms.SignupForm):  # type: ignore[misc]
    pass


class ChangePasswordForm(_PlainLabels, allauth_forms.ChangePasswordForm):  # type: ignore[misc]
    pass


class SetPasswordForm(_PlainLabels, allauth_forms.SetPasswordForm):  # type: ignore[misc]
    user: User

    def save(self) -> User:
        """Django's view for a reset link wants the user back."""
        super().save()
        return self.user


class LoginForm(_PlainLabels, allauth_forms.LoginForm):  # type: ignore[misc]
    def clean_login(self) -> str:
        """Find the name however it is typed: in another case, or in full-width letters."""
        typed: str = super().clean_login()
        return User.objects.named(typed).values_list("username", flat=True).first() or typed

    def clean(self) -> Any:
        if self.errors:
            return self.cleaned_data
        with counting_guess(self.cleaned_data["login"]):
            return super().clean()
