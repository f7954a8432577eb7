"""QQ Connect's server-side flow, from wiki.connect.qq.com: a token, an openid, then a profile.

Each step answers in its own format, with status 200 even when it refuses, and as text/html.
"""

import json
import re
from typing import Any
from urllib.parse import parse_qsl

from allauth.socialaccount.adapter import get_adapter
from allauth.socialaccount.providers.base import ProviderAccount
from allauth.socialaccount.providers.oauth2.client import OAuth2Error
from allauth.socialaccount.providers.oauth2.provider import OAuth2Provider
from allauth.socialaccount.providers.oauth2.views import OAuth2Adapter
from django.http import HttpRequest

_JSONP = re.compile(r"callback\s*\((.*)\)\s*;?", re.DOTALL)
# The token's and the openid's steps refuse with `error` or `code`, the profile's with `ret`.
_ERROR_KEYS = ("error", "code", "ret")


class QQAdapter(OAuth2Adapter):  # type: ignore[misc]
    provider_id = "qq"
    scope_delimiter = ","
    authorize_url = "https://graph.qq.com/oauth2.0/authorize"
    access_token_url = "https://graph.qq.com/oauth2.0/token"
    openid_url = "https://graph.qq.com/oauth2.0/me"
    profile_url = "https://graph.qq.com/user/get_user_info"

    def get_access_token_data(
        self, request: HttpRequest, app: Any, client: Any, pkce_code_verifier: str | None = None
    ) -> dict[str, str]:
        reply = _call_api(
            self.access_token_url,
            grant_type="authorization_code",
            client_id=app.client_id,
            client_secret=app.secret,
            code=request.GET["code"],
            redirect_uri=client.callback_url,
        )
        return {"access_token": _require_field(reply, "access_token")}

    def complete_login(self, request: HttpRequest, app: Any, token: Any, **_reply: Any) -> Any:
        identity = _call_api(self.openid_url, access_token=token.token)
        if str(identity.get("client_id")) != app.client_id:
            raise OAuth2Error("QQ's token belongs to another application")
        openid = _require_field(identity, "openid")
        query = {"access_token": token.token, "oauth_consumer_key": app.client_id, "openid": openid}
        profile = _call_api(self.profile_url, **query)
        return self.get_provider().sociallogin_from_response(request, {**profile, "openid": openid})


class QQProvider(OAuth2Provider):  # type: ignore[misc]
    id = "qq"
    name = "QQ"
    account_class = ProviderAccount
    oauth2_adapter_class = QQAdapter

    def get_default_scope(self) -> list[str]:
        return ["get_user_info"]

    def extract_uid(self, data: dict[str, Any]) -> Any:
        return data["openid"]

    def extract_common_fields(self, data: dict[str, Any]) -> dict[str, Any]:
        return {"username": data.get("nickname")}


def _call_api(url: str, **query: str) -> dict[str, Any]:
    with get_adapter().get_requests_session() as session:
        response = session.get(url, params=query)
    # With no charset in the header, requests would read Chinese as Latin-1.
    reply = _parse_reply(response.content.decode(errors="replace").strip())
    for key in _ERROR_KEYS:
        if reply.get(key, 0) not in (0, "0"):
            reason = reply.get("error_description") or reply.get("msg")
            raise OAuth2Error(f"QQ refused with {reply[key]}: {reason}")
    return reply


def _parse_reply(text: str) -> dict[str, Any]:
    if wrapped := _JSONP.fullmatch(text):
        text = wrapped[1].strip()
    try:
        if text.startswith("{"):
            return dict(json.loads(text, strict=False))
        return dict(parse_qsl(text, strict_parsing=True))
    except ValueError:
        raise OAuth2Error("QQ's reply cannot be read") from None


def _require_field(reply: dict[str, Any], name: str) -> str:
    value = reply.get(name)
    if not value or not isinstance(value, str):
        raise OAuth2Error(f"QQ's reply has no {name}")
    return value
