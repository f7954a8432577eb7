"""A member's main tasks and an admin's, each from start to end."""

import json

import pytest
from playwright.sync_api import expect

from tests.support.browser import (
    AXE_SCRIPT,
    DESKTOP,
    PASSWORD,
    PHONE,
    assert_fits,
    button,
    find_axe_violations,
    open_table,
    pick_point,
    register,
)
from tests.support.photos import make_sideways_photo
from tests.support.services import wait_until

pytestmark = pytest.mark.slow


def link(page, name):
    return page.get_by_role("link", name=name, exact=True)


def run_admin_action(admin, changelist, row, action, **fields):
    admin.goto(changelist)
    admin.locator("#result_list tr", has_text=row).first.locator(".action-select").check()
    admin.select_option("[name=action]", action)
    admin.click("[name=index]")
    for name, value in fields.items():
        admin.fill(f"[name={name}]", value)
    if fields:
        admin.click(".action-form [type=submit]")
        expect(admin.locator(".messagelist .success")).to_be_visible()


def open_shared_table(creator, visitor, url):
    open_table(creator, url, "gomoku", clock="0 0 0")
    visitor.goto(creator.url)


def test_a_guest_registers_plays_a_rated_match_and_deletes_the_account(start_server, open_page):
    # North's table is still open, and may ask for its rating, as the account is deleted.
    north = open_page(PHONE, requests_may_fail=True)
    url, south = start_server().url, open_page(DESKTOP)
    register(south, url, "south")
    open_shared_table(north, south, url)
    expect(south.locator(".seat", has_text="Host")).to_contain_text("Guest")
    tab = north.context.new_page()
    register(tab, url, "北风")
    button(tab, "Collect").tap()
    expect(tab.locator(".current-user b")).to_have_text("1050")
    tab.goto(f"{url}/accounts/profile/")
    # Padded past the limit on other requests, as a phone's photos are.
    photo = {
        "name": "me.jpg",
        "mimeType": "image/jpeg",
        "buffer": make_sideways_photo() + bytes(3 << 20),
    }
    tab.set_input_files("[name=photo]", photo)
    button(tab, "Save").tap()
    avatar = south.locator(".seat", has_text="北风").locator("img[src*=photo-]")
    expect(avatar).to_have_js_property("naturalWidth", 192)

    for page in (north, south):
        expect(page.locator("rating-status")).to_have_text("Rated")
        button(page, "I am ready").click()
    expect(button(north, "Draw")).to_be_visible()
    expect(button(north, "Hint").or_(button(north, "Take back"))).to_have_count(0)
    pick_point(north, "h8")
    button(south, "Resign").first.click()
    south.click("[value=resign]")
    expect(north.locator("result-sheet")).to_contain_text("1605? (+105)")
    expect(north.locator("result-sheet")).to_contain_text("First win of the day +30")
    assert_fits(north)

    wait_until(lambda: tab.goto(f"{url}/leaderboard/") and tab.locator(".own-rank").count())
    for choice in ("Rating", "Gomoku"):
        tab.tap(".filters summary")
        link(tab, choice).tap()
    link(tab, "This week").tap()
    expect(tab.locator(".own-rank")).to_have_text("Your place: 1 of 2 1605?")
    violations = find_axe_violations(tab) if AXE_SCRIPT.exists() else []
    link(tab, "北风").tap()
    expect(tab.locator(".chart")).to_be_visible()
    assert violations + (find_axe_violations(tab) if AXE_SCRIPT.exists() else []) == []

    link(tab, "Settings").tap()
    with tab.expect_download() as download:
        link(tab, "Export my data").tap()
    assert json.loads(download.value.path().read_text("utf-8"))["points"] == 1090
    link(tab, "Delete my account").tap()
    tab.fill("[name=name]", "北风")
    tab.fill("[name=password]", PASSWORD)
    button(tab, "Delete my account").tap()
    expect(north.locator("#disconnected")).to_be_visible()
    south.goto(url)
    south.click(".current-user")
    expect(south.locator(".history")).to_contain_text("(deleted player)")


def test_an_admin_moderates_a_live_table(start_server, open_page):
    server, admin, loud, calm = (
        start_server(),
        open_page(DESKTOP),
        open_page(DESKTOP),
        open_page(DESKTOP),
    )
    url, players = server.url, f"{server.url}/admin/accounts/user/"
    for page, name in [(admin, "boss"), (loud, "loud"), (calm, "calm")]:
        register(page, url, name)
    server.shell(
        "from accounts.models import User\n"
        "User.objects.named('boss').update(is_staff=True, is_superuser=True)"
    )
    open_shared_table(loud, calm, url)
    for page in (loud, calm):
        button(page, "I am ready").click()
    button(loud, "The tea is getting cold…").click()
    for choice, answer in [("Report this line", "Thank you"), ("Block", "Blocked")]:
        calm.click("button.sender")
        button(calm, choice).click()
        expect(calm.locator(".toast")).to_contain_text(answer)

    admin.goto(f"{url}/admin/")
    expect(admin.locator(".totals b")).to_have_text(["2", "1", "1"])
    expect(admin.locator(".concerns li b")).to_have_text(["1 chat report waits"])
    run_admin_action(
        admin, f"{url}/admin/game/chatreport/", "getting cold", "mute", note="pestering"
    )
    run_admin_action(admin, players, "loud", "rename", name="quiet", note="a rude name")
    expect(calm.locator(".seat", has_text="quiet")).to_be_visible()
    button(loud, "One more?").click()
    expect(loud.locator(".toast")).to_contain_text("muted you")
    admin.goto(f"{url}/admin/accounts/announcement/add/")
    admin.fill("[name=text]", "Closing at ten")
    admin.click("[name=_save]")
    expect(calm.locator(".pinned")).to_have_text("Closing at ten")

    run_admin_action(admin, players, "quiet", "password_links")
    elsewhere = open_page(PHONE)
    elsewhere.goto(admin.locator(".password-links code").inner_text())
    for name in ("password1", "password2"):
        elsewhere.fill(f"[name={name}]", "longjing-tea")
    button(elsewhere, "Save").tap()
    expect(loud.locator("#disconnected p")).to_have_text("Log in, or play as a guest.")

    run_admin_action(admin, f"{url}/admin/game/table/", "calm", "close", note="closing time")
    expect(calm.locator("#disconnected p")).to_have_text("This table has closed")
    admin.goto(f"{url}/admin/accounts/auditentry/")
    expect(admin.locator("#result_list")).to_contain_text("Rename → quiet: a rude name")
