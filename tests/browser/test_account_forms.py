"""Account pages: a form's errors and success, mailed links and bans."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.browser import (
    DESKTOP,
    PASSWORD,
    PHONE,
    button,
    register,
)
from tests.support.services import find_free_port, smtp_server, wait_until

pytestmark = pytest.mark.slow


def test_a_form_shows_its_first_error_and_its_success(shared_server, open_page):
    page = open_page(PHONE)
    register(page, shared_server.url, "form filler")
    page.goto(f"{shared_server.url}/accounts/profile/")
    page.get_by_label("Email").fill("filler@example.org")
    button(page, "Save").click()
    expect(page.get_by_text("Type your password")).to_be_in_viewport(ratio=1)
    expect(page.get_by_label("Password")).to_be_focused()
    expect(page.get_by_label("Password")).to_have_accessible_description(re.compile("Type your"))
    page.keyboard.type(PASSWORD)
    page.keyboard.press("Enter")
    saved = page.get_by_text("Your profile is saved.")
    expect(saved).to_be_in_viewport(ratio=1)
    expect(saved).to_be_focused()


def test_a_photo_that_is_too_large_is_refused_before_anything_is_lost(shared_server, open_page):
    page = open_page(PHONE)
    register(page, shared_server.url, "photographer")
    page.goto(f"{shared_server.url}/accounts/profile/")
    page.get_by_label("Motto").fill("typed with care")
    photo = {"name": "me.jpg", "mimeType": "image/jpeg", "buffer": bytes(13_000_000)}
    page.get_by_label("Or a photo of your own").set_input_files(photo)
    expect(page.get_by_role("alert")).to_contain_text("at most 10 MiB")
    expect(page.get_by_role("alert")).to_be_in_viewport()
    button(page, "Save").click()
    expect(page.get_by_text("Your profile is saved.")).to_be_visible()
    expect(page.get_by_label("Motto")).to_have_value("typed with care")


def test_a_forgotten_password_is_replaced_through_real_mail(start_server, open_page):
    port, public = find_free_port(), "http://tea.example.org"
    server = start_server(
        TEAHOUSE_EMAIL_URL=f"smtp://127.0.0.1:{port}",
        TEAHOUSE_EMAIL_FROM="tea@example.org",
        TEAHOUSE_URL=public,
    )

    def open_mailed_link(page):
        text = wait_until(lambda: inbox and inbox.pop()).get_content()
        page.goto(server.url + re.search(rf"{public}(\S+)", text)[1])

    with smtp_server(port) as inbox:
        phone, laptop = open_page(PHONE), open_page(DESKTOP)
        phone.goto(f"{server.url}/accounts/signup/")
        phone.fill("[name=email]", "north@example.org")
        for name, value in (
            ("username", "north"),
            ("password1", PASSWORD),
            ("password2", PASSWORD),
        ):
            phone.fill(f"[name={name}]", value)
        button(phone, "Register").click()
        expect(phone.get_by_text("on its way to north@example.org")).to_be_visible()

        open_mailed_link(laptop)
        laptop.fill("[name=login]", "north")
        laptop.fill("[name=password]", PASSWORD)
        button(laptop, "Log in").click()
        button(laptop, "This is my address").click()
        expect(laptop.get_by_text("is confirmed")).to_be_visible()

        phone.context.clear_cookies()
        phone.goto(f"{server.url}/accounts/password/reset/")
        phone.get_by_label("Email").fill("north@example.org")
        button(phone, "Mail me a link").click()
        open_mailed_link(phone)
    for name in ("password1", "password2"):
        phone.fill(f"[name={name}]", "longjing-tea")
    button(phone, "Save").click()
    expect(phone.get_by_text("Your password is saved.")).to_be_visible()
    expect(phone.locator(".site-header")).to_contain_text("north")
    laptop.reload()
    expect(button(laptop, "Log in")).to_be_visible()


def test_a_player_banned_at_a_table_is_told_and_the_ban_ends_by_itself(start_server, open_page):
    server, page = start_server(), open_page(PHONE, requests_may_fail=True)
    page.goto(server.url)
    page.locator("#gomoku").get_by_role("button", name="Play the computer").click()
    expect(page.locator("stone-board")).to_be_visible()
    code = (
        "from datetime import timedelta; from django.utils.timezone import now;"
        "from accounts.moderation.bans import set_banned; from accounts.models import User;"
        "set_banned(User.objects.all(), True, 'rude words', now() + timedelta(days={}))"
    )
    server.shell(code.format(1))
    ban_notice = re.compile(r"banned until \d{4}-.*Reason: rude words")
    expect(page.get_by_role("dialog")).to_contain_text(ban_notice)
    page.reload()
    expect(page.get_by_role("alert")).to_contain_text(ban_notice)
    server.shell(code.format(0))
    wait_until(lambda: page.request.get(f"{server.url}/api/me").ok)
