from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from accounts.authentication import get_logged_in_user, revoke_tokens
from accounts.bots.services import create_bot, create_token, get_bots
from accounts.exceptions import Denied
from accounts.models import User
from accounts.moderation.word_filter import clean_player_name
from accounts.privacy.erasure import erase_users
from accounts.throttle import throttle_new_account


class TokenForm(forms.Form):
    token_name = forms.CharField(label=gettext_lazy("What the token is for"), max_length=40)


class BotForm(forms.Form):
    bot_name = forms.CharField(label=gettext_lazy("The bot's name"))

    def clean_bot_name(self) -> str:
        return clean_player_name(self.cleaned_data["bot_name"])


@login_required
@never_cache
def tokens_page(request: HttpRequest) -> HttpResponse:
    user = get_logged_in_user(request)
    if user.is_guest:
        return redirect("account_signup")
    form = BotForm(request.POST if "bot_name" in request.POST else None)
    if form.is_valid():
        try:
            throttle_new_account(request)
            bot = create_bot(user, form.cleaned_data["bot_name"])
            messages.success(request, _("The bot is made."))
            return redirect("bot", bot.pk)
        except Denied as error:
            form.add_error("bot_name", error.message)
    bots = get_bots(user)
    return _handle_token_forms(request, user, "account/tokens.html", bot_form=form, bots=bots)


@login_required
@never_cache
def bot_page(request: HttpRequest, bot: int) -> HttpResponse:
    return _handle_token_forms(request, _get_own_bot_or_404(request, bot), "account/bot.html")


@login_required
@require_POST
def delete_bot(request: HttpRequest, bot: int) -> HttpResponse:
    erase_users(User.objects.filter(pk=_get_own_bot_or_404(request, bot).pk))
    messages.success(request, _("The bot is deleted."))
    return redirect("tokens")


def _get_own_bot_or_404(request: HttpRequest, bot: int) -> User:
    return get_object_or_404(get_bots(get_logged_in_user(request)), pk=bot)


def _handle_token_forms(
    request: HttpRequest, holder: User, template: str, **context: Any
) -> HttpResponse:
    """Create or revoke one of the holder's tokens if the POST asks, and render the page.

    A new token is shown in this very response, as a redirect would have to store it somewhere.
    """
    tokens = holder.tokens.order_by("created_at")
    if handle := request.POST.get("revoke"):
        revoke_tokens(tokens.filter(pk__in=[t.pk for t in tokens if t.handle == handle]))
        messages.success(request, _("The token is revoked."))
        return redirect(request.path)
    form = TokenForm(request.POST if "token_name" in request.POST else None)
    if form.is_valid():
        try:
            context["new_token"] = create_token(holder, form.cleaned_data["token_name"])
            form = TokenForm()
        except Denied as error:
            form.add_error("token_name", error.message)
    return render(request, template, {"holder": holder, "tokens": tokens, "form": form, **context})
