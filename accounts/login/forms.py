from typing import Any

from allauth.account import forms as allauth_forms
from django import forms
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from accounts.throttle import throttle_password_guess


class _LabelsMixin(forms.BaseForm):
    """Sets this site's labels, and drops allauth's placeholders, which would repeat them."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for name, field in self.fields.items():
            field.widget.attrs.pop("placeholder", None)
            field.help_text = _("At least 8 characters.") if name == "password1" else ""
            if name in ("login", "username"):
                field.label = _("Name")


class SignupForm(_LabelsMixin, allauth_forms.SignupForm):  # type: ignore[misc]
    pass


class ChangePasswordForm(_LabelsMixin, allauth_forms.ChangePasswordForm):  # type: ignore[misc]
    pass


class SetPasswordForm(_LabelsMixin, allauth_forms.SetPasswordForm):  # type: ignore[misc]
    user: User

    def save(self) -> User:
        """Save the password and return the user, as Django's reset view expects."""
        super().save()
        return self.user


class LoginForm(_LabelsMixin, allauth_forms.LoginForm):  # type: ignore[misc]
    def clean_login(self) -> str:
        """Find the name however it is typed: in another case, or in full-width letters."""
        typed: str = super().clean_login()
        return User.objects.named(typed).values_list("username", flat=True).first() or typed

    def clean(self) -> Any:
        if self.errors:
            return self.cleaned_data
        with throttle_password_guess(self.cleaned_data["login"]):
            return super().clean()
