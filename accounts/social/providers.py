"""The login providers that this site supports. Each one's code is imported on first use."""

from dataclasses import dataclass

from django.conf import settings
from django.http import HttpRequest
from django.utils.translation import gettext, gettext_noop


@dataclass(frozen=True, slots=True)
class Provider:
    id: str
    english_name: str
    class_path: str

    @property
    def name(self) -> str:
        return gettext(self.english_name)

    @property
    def is_configured(self) -> bool:
        return self.id in settings.SOCIALACCOUNT_PROVIDERS

    def works_for(self, request: HttpRequest) -> bool:
        """Tell whether this browser can use it. A phone cannot scan WeChat's QR code on itself."""
        return not (self.id == "weixin" and "Mobi" in request.headers.get("User-Agent", ""))


_ALLAUTH = "allauth.socialaccount.providers"
_SUPPORTED = [
    Provider("qq", "QQ", "accounts.social.qq.QQProvider"),
    Provider("weixin", gettext_noop("WeChat"), "accounts.social.wechat.WeChatProvider"),
    Provider("weibo", gettext_noop("Weibo"), f"{_ALLAUTH}.weibo.provider.WeiboProvider"),
    Provider("github", "GitHub", f"{_ALLAUTH}.github.provider.GitHubProvider"),
]
PROVIDERS = {provider.id: provider for provider in _SUPPORTED}


def get_configured_providers() -> list[Provider]:
    return [provider for provider in PROVIDERS.values() if provider.is_configured]
