"""allauth's WeChat provider, with two fixes.

The original garbles a nickname that comes as application/json, and crashes on WeChat's errors,
which have status 200.
"""

from typing import Any

from allauth.socialaccount.adapter import get_adapter
from allauth.socialaccount.providers.oauth2.client import OAuth2Error
from allauth.socialaccount.providers.weixin.provider import WeixinProvider
from allauth.socialaccount.providers.weixin.views import WeixinOAuth2Adapter
from django.http import HttpRequest


class WeChatAdapter(WeixinOAuth2Adapter):  # type: ignore[misc]
    access_token_method = "GET"

    def complete_login(self, request: HttpRequest, app: Any, token: Any, **reply: Any) -> Any:
        query = {"access_token": token.token, "openid": reply["response"].get("openid")}
        with get_adapter().get_requests_session() as session:
            response = session.get(self.profile_url, params=query)
        response.encoding = "utf-8"
        profile = response.json()
        if not profile.get("openid"):
            reason = profile.get("errmsg")
            raise OAuth2Error(f"WeChat refused with {profile.get('errcode')}: {reason}")
        return self.get_provider().sociallogin_from_response(request, profile)


class WeChatProvider(WeixinProvider):  # type: ignore[misc]
    oauth2_adapter_class = WeChatAdapter
