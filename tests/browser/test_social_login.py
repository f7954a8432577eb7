import pytest
from allauth.socialaccount.providers.github.views import GitHubOAuth2Adapter
from allauth.socialaccount.providers.weibo.views import WeiboOAuth2Adapter
from playwright.sync_api import expect
from pytest_django.live_server_helper import LiveServer

from accounts.social.qq import QQAdapter
from accounts.social.wechat import WeChatAdapter
from tests.support.browser import (
    DESKTOP,
    PHONE,
    button,
    register,
)
from tests.support.login_providers import mock_providers

pytestmark = pytest.mark.slow


@pytest.fixture
def pages_url(transactional_db):
    """Serve the pages from this process, where the providers are mocked."""
    server = LiveServer("127.0.0.1")
    yield server.url
    server.stop()


@pytest.fixture
def open_page(open_page, pages_url, shared_server):
    """Take the static files from a real server, as Django's test server cannot join them."""

    def forward(route):
        route.continue_(url=route.request.url.replace(pages_url, shared_server.url))

    def open_one(device):
        page = open_page(device)
        page.route(f"{pages_url}/static/**", forward)
        return page

    return open_one


def test_logging_in_with_qq_gets_past_the_security_policy(
    pages_url, settings, monkeypatch, open_page
):
    with mock_providers(settings, monkeypatch) as providers:
        monkeypatch.setattr(QQAdapter, "authorize_url", f"{providers.url}/authorize")
        providers.nickname = "🍵小王"
        page = open_page(PHONE)
        response = page.goto(f"{pages_url}/accounts/login/")
        assert "form-action 'self';" in response.headers["content-security-policy"]
        button(page, "Log in with QQ").click()
        page.get_by_label("Name").fill("小王")
        button(page, "Register").click()
        expect(page.locator(".site-header")).to_contain_text("小王")
        page.goto(f"{pages_url}/accounts/connections/")
        button(page, "Disconnect QQ").click()
        expect(page.get_by_role("alert")).to_contain_text("Set a password first")


def test_a_member_connects_each_provider_and_logs_in_with_it(
    pages_url, settings, monkeypatch, open_page
):
    adapters = {
        "QQ": QQAdapter,
        "WeChat": WeChatAdapter,
        "Weibo": WeiboOAuth2Adapter,
        "GitHub": GitHubOAuth2Adapter,
    }
    with mock_providers(settings, monkeypatch) as providers:
        page = open_page(DESKTOP)
        register(page, pages_url, "north")
        for name, adapter in adapters.items():
            monkeypatch.setattr(adapter, "authorize_url", f"{providers.url}/authorize")
            page.goto(f"{pages_url}/accounts/connections/")
            button(page, f"Connect {name}").click()
            expect(page.get_by_role("status")).to_contain_text("is connected")
            page.context.clear_cookies()
            page.goto(f"{pages_url}/accounts/login/?next=/accounts/connections/")
            button(page, f"Log in with {name}").click()
            expect(button(page, f"Disconnect {name}")).to_be_visible()
            expect(page.locator(".site-header")).to_contain_text("north")
