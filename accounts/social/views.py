import time
from typing import Any

from allauth.account.adapter import get_adapter as get_account_adapter
from allauth.account.utils import get_next_redirect_url
from allauth.socialaccount.adapter import get_adapter
from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import ValidationError
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET

from accounts.authentication import get_user_or_none
from accounts.exceptions import Denied
from accounts.social.connections import connections_of, disconnect
from accounts.social.providers import PROVIDERS, configured_providers
from accounts.social.signup import NEWCOMER, SECONDS_TO_CHOOSE, Newcomer, join


class _NameForm(forms.Form):
    username = forms.CharField(label=_("Name"))


@never_cache
def leave(request: HttpRequest, provider: str) -> HttpResponse:
    """Answer with a page that moves on by itself.

    Browsers hold every redirect after a form to the page's `form-action`, the provider's own too.
    """
    site = _configured(request, provider)
    if request.method != "POST" or not PROVIDERS[provider].works_for(request):
        return redirect("account_login")
    process = "connect" if request.POST.get("process") == "connect" else "login"
    onward = site.redirect(request, process, get_next_redirect_url(request), data=request.user.pk)
    context = {"provider": PROVIDERS[provider], "url": onward["Location"]}
    return render(request, "socialaccount/leaving.html", context)


@never_cache
@require_GET
def come_back(request: HttpRequest, provider: str) -> Any:
    # This brings in requests, which a host with no providers need not wait for.
    from allauth.socialaccount.providers.oauth2.views import OAuth2CallbackView

    adapter = _configured(request, provider).oauth2_adapter_class
    return OAuth2CallbackView.adapter_view(adapter)(request)


@never_cache
def choose_name(request: HttpRequest) -> HttpResponse:
    newcomer = Newcomer(**request.session[NEWCOMER]) if NEWCOMER in request.session else None
    if newcomer is None or time.time() - newcomer.arrived_at > SECONDS_TO_CHOOSE:
        return redirect("account_login")
    if not get_account_adapter(request).is_open_for_signup(request):
        return render(request, "account/signup_closed.html")
    # The nickname goes through the form too, which then says what is wrong with it.
    form = _NameForm(request.POST if request.method == "POST" else {"username": newcomer.nickname})
    try:
        if form.is_valid():
            name = get_account_adapter(request).clean_username(form.cleaned_data["username"])
            if request.method == "POST":
                return join(request, newcomer, name)
    except ValidationError as error:
        form.add_error("username", error)
    context = {"form": form, "provider": PROVIDERS[newcomer.provider]}
    return render(request, "socialaccount/signup.html", context)


@login_required
def connections(request: HttpRequest) -> HttpResponse:
    user, problem = get_user_or_none(request), ""
    if user is None or user.is_guest:
        return redirect("account_signup")
    if request.method == "POST":
        try:
            disconnect(user, request.POST.get("account", ""))
            messages.success(request, _("That login is disconnected."))
            return redirect("socialaccount_connections")
        except Denied as denial:
            problem = denial.message
    connected = connections_of(user)
    in_use = {provider for provider, _account in connected}
    unused = [provider for provider in configured_providers() if provider not in in_use]
    context = {"connected": connected, "unused": unused, "problem": problem}
    return render(request, "socialaccount/connections.html", context)


def _configured(request: HttpRequest, provider: str) -> Any:
    if not PROVIDERS[provider].is_configured:
        raise Http404
    return get_adapter().get_provider(request, provider)
