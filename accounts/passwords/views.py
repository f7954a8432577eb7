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

from accounts.authentication import get_user_or_none, revoke_tokens
from accounts.exceptions import Denied
from accounts.login.forms import SetPasswordForm
from accounts.login.mail import is_mail_configured
from accounts.models import Token, User
from accounts.passwords.reset import ResetTokenGenerator, can_reset_password, send_reset_links
from accounts.passwords.signals import password_replaced


class _EmailForm(forms.Form):
    email = forms.EmailField(label=gettext_lazy("Email"), max_length=254)


def request_password_reset(request: HttpRequest) -> HttpResponse:
    if not is_mail_configured():
        return render(request, "account/password_ask_admin.html")
    form, status = _EmailForm(request.POST if request.method == "POST" else None), 200
    if form.is_valid():
        try:
            send_reset_links(request, form.cleaned_data["email"])
            return render(request, "account/password_mailed.html")
        except Denied as error:
            form.add_error(None, error.message)
            status = error.status
    return render(request, "account/password_forgotten.html", {"form": form}, status=status)


class _RevokeAccessMixin:
    """Ends API tokens and Web Push, as anyone with the old password could have set them up."""

    request: HttpRequest

    def form_valid(self, form: Any) -> HttpResponse:
        response: HttpResponse = super().form_valid(form)  # type: ignore[misc]
        messages.success(self.request, gettext("Your password is saved."))
        password_replaced.send(User, user=form.user)
        tokens = Token.objects.filter(Q(user=form.user) | Q(user__owner=form.user))
        if tokens.exists():
            revoke_tokens(tokens)
            message = gettext("Your API tokens, and your bots’ tokens, are revoked.")
            messages.success(self.request, message)
        return response


class ResetPasswordView(_RevokeAccessMixin, PasswordResetConfirmView):
    form_class = SetPasswordForm
    template_name = "account/password_set.html"
    token_generator = ResetTokenGenerator()
    post_reset_login = True
    success_url = reverse_lazy("home")

    def get_user(self, uidb64: str) -> User | None:
        user = super().get_user(uidb64)
        return user if isinstance(user, User) and can_reset_password(user) else None

    def render_to_response(self, context: dict[str, Any], **options: Any) -> HttpResponse:
        if not self.validlink:
            return render(self.request, "account/password_dead_link.html", status=410)
        return super().render_to_response(context, **options)


class ChangePasswordView(_RevokeAccessMixin, allauth_views.PasswordChangeView):  # type: ignore[misc]
    success_url = reverse_lazy("profile")


class SetFirstPasswordView(allauth_views.PasswordSetView):  # type: ignore[misc]
    success_url = reverse_lazy("profile")

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        user = get_user_or_none(request)
        if user and user.is_guest:
            return redirect("account_signup")
        return super().dispatch(request, *args, **kwargs)

    def form_valid(self, form: Any) -> Any:
        messages.success(self.request, gettext("Your password is saved."))
        return super().form_valid(form)
