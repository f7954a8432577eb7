from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from accounts import authentication
from accounts.bots.forms import BotForm, TokenForm
from accounts.bots.services import create_bot, create_token, get_bots
from accounts.exceptions import Denied
from accounts.models import User
from accounts.privacy.erasure import erase_users
from accounts.throttle import count_new_account


@login_required
@never_cache
def own_page(request: HttpRequest) -> HttpResponse:
    user = authentication.get_logged_in_user(request)
    if user.is_guest:
        return redirect("account_signup")
    form = BotForm(request.POST if "bot_name" in request.POST else None)
    if form.is_valid():
        try:
            count_new_account(request)
            bot = create_bot(user, form.cleaned_data["bot_name"])
            messages.success(request, _("The bot is made."))
            return redirect("bot", bot.pk)
        except Denied as denial:
            form.add_error("bot_name", denial.message)
    return _with_tokens(request, user, "account/tokens.html", bot_form=form, bots=get_bots(user))


@login_required
@never_cache
def bot_page(request: HttpRequest, bot: int) -> HttpResponse:
    return _with_tokens(request, _own_bot(request, bot), "account/bot.html")


@login_required
@require_POST
def delete_bot(request: HttpRequest, bot: int) -> HttpResponse:
    erase_users(User.objects.filter(pk=_own_bot(request, bot).pk))
    messages.success(request, _("The bot is deleted."))
    return redirect("tokens")


def _own_bot(request: HttpRequest, bot: int) -> User:
    return get_object_or_404(get_bots(authentication.get_logged_in_user(request)), pk=bot)


def _with_tokens(request: HttpRequest, holder: User, template: str, **context: Any) -> HttpResponse:
    """A new token is shown in this very answer: a redirect would have to keep it somewhere."""
    tokens = holder.tokens.order_by("created_at")
    if handle := request.POST.get("revoke"):
        authentication.revoke(tokens.filter(pk__in=[t.pk for t in tokens if t.handle == handle]))
        messages.success(request, _("The token is revoked."))
        return redirect(request.path)
    form = TokenForm(request.POST if "token_name" in request.POST else None)
    if form.is_valid():
        try:
            context["new_token"] = create_token(holder, form.cleaned_data["token_name"])
            form = TokenForm()
        except Denied as denial:
            form.add_error("token_name", denial.message)
    return render(request, template, {"holder": holder, "tokens": tokens, "form": form, **context})
