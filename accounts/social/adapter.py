"""allauth's hooks for a login through a provider."""

import logging
import time
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from allauth.account.adapter import get_adapter as get_account_adapter
from allauth.core.exceptions import ImmediateHttpResponse, SignupClosedException
from allauth.socialaccount.adapter import DefaultSocialAccountAdapter
from allauth.socialaccount.providers.base import ProviderException
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.module_loading import import_string
from django.utils.translation import gettext as _

from accounts.authentication import get_user_or_none
from accounts.exceptions import Denied
from accounts.invitations import InvitationRequired
from accounts.login.invitation_page import redirect_to_invitation
from accounts.models import User
from accounts.names import normalize_name
from accounts.social.providers import PROVIDERS
from accounts.social.signup import PendingSignup, complete_signup

_SECRET_PARAMETERS = ("access_token", "client_secret", "code", "secret")
# OAuth's own two, then Weibo's and QQ's.
_REASON_PARAMETERS = ("error", "error_description", "error_code", "msg", "usercancel")

logger = logging.getLogger(__name__)


class SocialAdapter(DefaultSocialAccountAdapter):  # type: ignore[misc]
    def get_provider(self, request: HttpRequest, provider: str, client_id: Any = None) -> Any:
        app = self.get_app(request, provider, client_id)
        return import_string(PROVIDERS[provider].class_path)(request, app=app)

    def new_user(self, request: HttpRequest, sociallogin: Any) -> User:
        """Return the blank user that allauth expects. `complete_signup` finds the guest."""
        return User()

    def populate_user(self, request: HttpRequest, sociallogin: Any, data: dict[str, Any]) -> Any:
        """Keep only the nickname. With no email, accounts can never be linked by one."""
        nickname = "".join(filter(str.isprintable, normalize_name(str(data.get("username") or ""))))
        sociallogin.account.extra_data = {"nickname": nickname[:100]}
        sociallogin.email_addresses = []
        return sociallogin.user

    def pre_social_login(self, request: HttpRequest, sociallogin: Any) -> None:
        """Check a connection or a ban, and handle a first login here instead of in allauth.

        allauth's sign-up begins by logging out, which would lose a guest their account.
        """
        user = get_user_or_none(request)
        if sociallogin.state.get("process") == "connect":
            if user is None or user.is_guest or sociallogin.state.get("data") != user.pk:
                raise Denied("login_required", _("Log in, and then connect again."), 403)
            if sociallogin.is_existing and sociallogin.user != user:
                raise Denied("connected", _("That login belongs to another player here."), 409)
            messages.success(request, _("That login is connected."))
        elif not sociallogin.is_existing:
            raise ImmediateHttpResponse(self._start_signup(request, sociallogin))
        elif not sociallogin.user.is_active:
            get_account_adapter(request).respond_user_inactive(request, sociallogin.user)

    def on_authentication_error(
        self, request: HttpRequest, provider: Any, exception: Exception | None = None, **_rest: Any
    ) -> None:
        reason = _describe_login_error(request, exception)
        logger.warning("A login with %s failed: %.500r", provider.name, reason)

    def get_requests_session(self) -> Any:
        session = super().get_requests_session()
        session.hooks["response"].append(_raise_provider_error)
        return session

    def _start_signup(self, request: HttpRequest, sociallogin: Any) -> HttpResponse:
        if not self.is_open_for_signup(request, sociallogin):
            raise SignupClosedException
        account, next_url = sociallogin.account, sociallogin.get_redirect_url(request)
        nickname = account.extra_data["nickname"]
        pending = PendingSignup(account.provider, account.uid, nickname, next_url, time.time())
        try:
            return complete_signup(request, pending, nickname)
        except ValidationError:
            pending.save(request)
            return redirect("socialaccount_signup")
        except InvitationRequired:
            pending.save(request)
            form = reverse("socialaccount_signup"), [("username", nickname)]
            return redirect_to_invitation(next_url or "/", form)


def _raise_provider_error(response: Any, **_options: Any) -> None:
    """Raise a failed response's text, which allauth would drop. This is a requests hook."""
    if response.ok:
        return
    sent, text = response.request, response.content.decode(errors="replace")
    parameters = dict(parse_qsl(f"{urlsplit(response.url).query}&{sent.body or ''!s}"))
    token = str(sent.headers.get("Authorization", "")).rpartition(" ")[2]
    # Weibo, for one, quotes the token that it refuses.
    for secret in filter(None, [token, *map(parameters.get, _SECRET_PARAMETERS)]):
        text = text.replace(secret, "[hidden]")
    raise ProviderException(f"status {response.status_code}: {text}")


def _describe_login_error(request: HttpRequest, exception: Exception | None) -> str:
    """Return why a login failed, in words for the log that contain no secret."""
    if exception:
        # requests' errors are OSErrors. They quote the URL, which may hold the secret.
        return type(exception).__name__ if isinstance(exception, OSError) else str(exception)
    given = [f"{name} {request.GET[name]}" for name in _REASON_PARAMETERS if name in request.GET]
    if given:
        return ", ".join(given)
    if "code" not in request.GET:
        return "it sent no code and no reason"
    return "the login was used already, took too long, or began in another browser"
