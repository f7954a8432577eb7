import time

import pytest
from playwright.sync_api import expect

from tests.support.browser import (
    PHONE,
    assert_fits,
    button,
    open_table,
    register,
)
from tests.support.client import ApiClient


@pytest.mark.slow
def test_a_member_makes_a_bot_meets_it_and_revokes_one_of_its_tokens(shared_server, open_page):
    page = open_page(PHONE)
    register(page, shared_server.url, "tinker")
    page.goto(f"{shared_server.url}/accounts/profile/")
    page.get_by_role("link", name="API tokens and bots").click()
    page.get_by_label("The bot's name").fill("Kettle")
    button(page, "Make a bot").click()
    clients = []
    for name in ("leaked", "kept"):
        page.get_by_label("What the token is for").fill(name)
        button(page, "Make a token").click()
        expect(page.locator(".list-row").last).to_contain_text(name)
        clients.append(ApiClient(shared_server, page.locator(".token").inner_text(), "Kettle"))
    bots_page = page.url

    open_table(page, shared_server.url, "doudizhu")
    code = page.url.split("/t/")[1][:6]
    leaked, kept = (client.join(code) for client in clients)
    kept.send("chat", text="hello")
    expect(page.locator(".seat", has_text="Kettle").locator(".tag")).to_have_text("Bot")
    expect(page.locator(".sender")).to_have_text("Kettle (bot)")
    assert_fits(page)
    page.goto(shared_server.url)
    expect(page.locator(f"table-list a[href='/t/{code}']")).to_contain_text("tinker · Kettle (bot)")

    page.goto(bots_page)
    button(page, "Revoke").first.click()
    expect(page.get_by_role("status")).to_have_text("The token is revoked.")
    revoked_at = time.monotonic()
    assert leaked.wait_for_disconnect() == ("bad_token", 4401)
    assert time.monotonic() - revoked_at < 5
    kept.wait_until_idle()
