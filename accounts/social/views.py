from typing import Any

from allauth.account.adapter import get_adapter as get_account_adapter
from allauth.account.utils import get_next_redirect_url
from allauth.socialaccount.adapter import get_adapter
from allauth.socialaccount.models import SocialAccount
from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET

from accounts.authentication import get_logged_in_user
from accounts.exceptions import Denied
from accounts.models import User
from accounts.social.providers import PROVIDERS, get_configured_providers
from accounts.social.signup import PendingSignup, complete_signup


class _NameForm(forms.Form):
    username = forms.CharField(label=gettext_lazy("Name"))


@never_cache
def redirect_to_provider(request: HttpRequest, provider: str) -> HttpResponse:
    """Render a page that sends the browser on to the provider.

    An HTTP redirect will not do: after a form, browsers check it and each one that follows against
    the page's `form-action` policy.
    """
    client = _get_provider_or_404(request, provider)
    if request.method != "POST" or not PROVIDERS[provider].works_for(request):
        return redirect("account_login")
    process = "connect" if request.POST.get("process") == "connect" else "login"
    next_url = get_next_redirect_url(request)
    response = client.redirect(request, process, next_url, data=request.user.pk)
    context = {"provider": PROVIDERS[provider], "url": response["Location"]}
    return render(request, "socialaccount/redirecting.html", context)


@never_cache
@require_GET
def provider_callback(request: HttpRequest, provider: str) -> Any:
    # This imports requests, which is slow and not needed on a site with no providers.
    from allauth.socialaccount.providers.oauth2.views import OAuth2CallbackView

    adapter = _get_provider_or_404(request, provider).oauth2_adapter_class
    return OAuth2CallbackView.adapter_view(adapter)(request)


@never_cache
def choose_name(request: HttpRequest) -> HttpResponse:
    if (pending := PendingSignup.load(request)) is None:
        return redirect("account_login")
    if not get_account_adapter(request).is_open_for_signup(request):
        return render(request, "account/signup_closed.html")
    # The nickname goes through the form too, which then says what is wrong with it.
    form = _NameForm(request.POST if request.method == "POST" else {"username": pending.nickname})
    try:
        if form.is_valid():
            name = get_account_adapter(request).clean_username(form.cleaned_data["username"])
            if request.method == "POST":
                return complete_signup(request, pending, name)
    except ValidationError as error:
        form.add_error("username", error)
    context = {"form": form, "provider": PROVIDERS[pending.provider]}
    return render(request, "socialaccount/signup.html", context)


@login_required
def manage_connections(request: HttpRequest) -> HttpResponse:
    user, problem = get_logged_in_user(request), ""
    if user.is_guest:
        return redirect("account_signup")
    if request.method == "POST":
        try:
            _disconnect_provider(user, request.POST.get("account", ""))
            messages.success(request, _("That login is disconnected."))
            return redirect("socialaccount_connections")
        except Denied as error:
            problem = error.message
    accounts = SocialAccount.objects.filter(user=user).order_by("pk")
    connected = [(PROVIDERS[account.provider], account) for account in accounts]
    in_use = {provider for provider, _account in connected}
    unused = [provider for provider in get_configured_providers() if provider not in in_use]
    context = {"connected": connected, "unused": unused, "problem": problem}
    return render(request, "socialaccount/connections.html", context)


def _get_provider_or_404(request: HttpRequest, provider: str) -> Any:
    if not PROVIDERS[provider].is_configured:
        raise Http404
    return get_adapter().get_provider(request, provider)


@transaction.atomic
def _disconnect_provider(user: User, account_id: str) -> None:
    """Remove a login unless it is the last. A provider no longer configured does not count."""
    user = User.objects.select_for_update().get(pk=user.pk)
    accounts = {str(account.pk): account for account in SocialAccount.objects.filter(user=user)}
    if removed := accounts.pop(account_id, None):
        has_other = any(PROVIDERS[other.provider].is_configured for other in accounts.values())
        if not (has_other or user.has_usable_password()):
            raise Denied("last_login", _("Set a password first, or you could not log in again."))
        removed.delete()
