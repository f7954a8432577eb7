"""The pages that change a password, replace a forgotten one, or set a first one."""

from typing import Any

from allauth.account import views as allauth_views
from django import forms
from django.contrib import messages
from django.contrib.auth.views import PasswordResetConfirmView
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse_lazy
from django.utils.translation import gettext, gettext_lazy

from accounts.authentication import get_user_or_none, revoke
from accounts.exceptions import Denied
from accounts.login.forms import SetPasswordForm
from accounts.login.mail import mail_is_set_up
from accounts.models import Token, User
from accounts.passwords.reset import LinkTokens, can_reset, mail_links


class _AddressForm(forms.Form):
    email = forms.EmailField(label=gettext_lazy("Email"), max_length=254)


def forgotten(request: HttpRequest) -> HttpResponse:
    if not mail_is_set_up():
        return render(request, "account/password_ask_admin.html")
    form, status = _AddressForm(request.POST if request.method == "POST" else None), 200
    if form.is_valid():
        try:
            mail_links(request, form.cleaned_data["email"])
            return render(request, "account/password_mailed.html")
        except Denied as denial:
            form.add_error(None, denial.message)
            status = denial.status
    return render(request, "account/password_forgotten.html", {"form": form}, status=status)


class NewPasswordView(PasswordResetConfirmView):
    form_class = SetPasswordForm
    template_name = "account/password_set.html"
    token_generator = LinkTokens()
    post_reset_login = True
    success_url = reverse_lazy("home")

    def get_user(self, uidb64: str) -> User | None:
        user = super().get_user(uidb64)
        return user if isinstance(user, User) and can_reset(user) else None

    def render_to_response(self, context: dict[str, Any], **options: Any) -> HttpResponse:
        if not self.validlink:
            return render(self.request, "account/password_dead_link.html", status=410)
        return super().render_to_response(context, **options)

    def form_valid(self, form: Any) -> HttpResponse:
        response = super().form_valid(form)
        _finish_new_password(self.request, form.user)
        return response


class ChangePasswordView(allauth_views.PasswordChangeView):  # type: ignore[misc]
    success_url = reverse_lazy("profile")

    def form_valid(self, form: Any) -> Any:
        response = super().form_valid(form)
        _finish_new_password(self.request, form.user)
        return response


def _finish_new_password(request: HttpRequest, user: User) -> None:
    """End the tokens that whoever knew the old password could have made, and say so."""
    messages.success(request, gettext("Your password is saved."))
    tokens = Token.objects.filter(Q(user=user) | Q(user__owner=user))
    if tokens.exists():
        revoke(tokens)
        messages.success(request, gettext("Your API tokens, and your bots’ tokens, are revoked."))


class FirstPasswordView(allauth_views.PasswordSetView):  # type: ignore[misc]
    success_url = reverse_lazy("profile")

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        user = get_user_or_none(request)
        if user and user.is_guest:
            return redirect("account_signup")
        return super().dispatch(request, *args, **kwargs)

    def form_valid(self, form: Any) -> Any:
        messages.success(self.request, gettext("Your password is saved."))
        return super().form_valid(form)
