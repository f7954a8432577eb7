"""What happens once a provider has said who is calling."""

import logging
import time
from dataclasses import asdict
from typing import Any

from allauth.account.adapter import get_adapter as get_account_adapter
from allauth.core.exceptions import ImmediateHttpResponse, SignupClosedException
from allauth.socialaccount.adapter import DefaultSocialAccountAdapter
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.module_loading import import_string
from django.utils.translation import gettext as _

from accounts.authentication import get_user_or_none
from accounts.exceptions import Denied
from accounts.models import User
from accounts.names import tidy_name
from accounts.social import errors
from accounts.social.providers import PROVIDERS
from accounts.social.signup import NEWCOMER, Newcomer, join

logger = logging.getLogger(__name__)


class SocialAdapter(DefaultSocialAccountAdapter):  # type: ignore[misc]
    def get_provider(self, request: HttpRequest, provider: str, client_id: Any = None) -> Any:
        app = self.get_app(request, provider, client_id)
        return import_string(PROVIDERS[provider].class_path)(request, app=app)

    def new_user(self, request: HttpRequest, sociallogin: Any) -> User:
        """allauth wants a blank here. `join` finds the guest."""
        return User()

    def populate_user(self, request: HttpRequest, sociallogin: Any, data: dict[str, Any]) -> Any:
        """Keep nothing but the nickname: no email, and so no way to link accounts by one."""
        nickname = "".join(filter(str.isprintable, tidy_name(str(data.get("username") or ""))))
        sociallogin.account.extra_data = {"nickname": nickname[:100]}
        sociallogin.email_addresses = []
        return sociallogin.user

    def pre_social_login(self, request: HttpRequest, sociallogin: Any) -> None:
        """allauth begins by logging the visitor out, which would cost a guest everything."""
        user = get_user_or_none(request)
        if sociallogin.state.get("process") == "connect":
            if user is None or user.is_guest or sociallogin.state.get("data") != user.pk:
                raise Denied("login_required", _("Log in, and then connect again."), 403)
            if sociallogin.is_existing and sociallogin.user != user:
                raise Denied("connected", _("That login belongs to another player here."), 409)
            messages.success(request, _("That login is connected."))
        elif not sociallogin.is_existing:
            raise ImmediateHttpResponse(self._welcome(request, sociallogin))
        elif not sociallogin.user.is_active:
            get_account_adapter(request).respond_user_inactive(request, sociallogin.user)

    def on_authentication_error(
        self, request: HttpRequest, provider: Any, exception: Exception | None = None, **_rest: Any
    ) -> None:
        reason = errors.describe(request, exception)
        logger.warning("A login with %s failed: %.500r", provider.name, reason)

    def get_requests_session(self) -> Any:
        session = super().get_requests_session()
        session.hooks["response"].append(errors.raise_refusal)
        return session

    def _welcome(self, request: HttpRequest, sociallogin: Any) -> HttpResponse:
        if not self.is_open_for_signup(request, sociallogin):
            raise SignupClosedException
        account, next_url = sociallogin.account, sociallogin.get_redirect_url(request)
        nickname = account.extra_data["nickname"]
        newcomer = Newcomer(account.provider, account.uid, nickname, next_url, time.time())
        try:
            return join(request, newcomer, nickname)
        except ValidationError:
            request.session[NEWCOMER] = asdict(newcomer)
            return redirect("socialaccount_signup")
