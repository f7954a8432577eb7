"""The waiting room, its invitations, and the page that a table's link opens."""

import pytest
from playwright.sync_api import expect

from tests.support.browser import (
    LAN_NAME,
    PASSWORD,
    PHONE,
    assert_fits_every_size,
    button,
    find_axe_violations,
    register,
)

pytestmark = pytest.mark.slow

_RECORD_SHARING = "navigator.share = async (data) => { window.shared = data; };"
_RECORD_COPYING = """addEventListener("copy", ({ target }) => {
  window.copied = target.value.slice(target.selectionStart, target.selectionEnd);
});"""


def join(page, url, code):
    page.goto(f"{url}/t/{code}")
    button(page, "Join as a guest").tap()
    expect(page.locator("waiting-room")).to_be_visible()


def test_the_room_says_what_is_played_and_an_empty_seat_shares_the_link(shared_server, open_page):
    page, creator = open_page(PHONE), shared_server.create_guest()
    code = creator.open_table(game="bigtwo", stake=25, turn_seconds=60)
    creator.join(code)
    page.add_init_script(_RECORD_SHARING)
    join(page, shared_server.url, code)
    expect(page.locator("waiting-room h2")).to_have_text("Big Two")
    expect(page.locator("waiting-room li")).to_contain_text(["Stake 25", "60 s a move"])
    assert_fits_every_size(page)
    assert find_axe_violations(page) == []
    button(page, "Invite someone to this seat").first.tap()
    button(page, "Send the link").tap()
    assert page.evaluate("window.shared") == {
        "text": f"Come and play Big Two with me, at table {code}.",
        "url": f"{shared_server.url}/t/{code}",
    }


def test_on_plain_http_the_invitation_is_shown_and_copied(shared_server, open_page):
    code = shared_server.create_guest().open_table(game="gomoku")
    url = f"http://{LAN_NAME}:{shared_server.port}"
    page = open_page(PHONE, requests_may_fail=True)
    page.add_init_script(_RECORD_COPYING)
    join(page, url, code)
    button(page, "Invite friends").tap()
    expect(button(page, "Copied. Paste it into a chat.")).to_be_visible()
    expect(button(page, "Share")).to_be_hidden()
    invitation = f"Come and play Gomoku with me, at table {code}. {url}/t/{code}"
    assert page.evaluate("window.copied") == invitation


def test_the_creator_seats_a_computer_where_they_tap(shared_server, open_page):
    page, creator = open_page(PHONE), shared_server.create_guest()
    code = creator.open_table()
    socket = creator.join(code)
    join(page, shared_server.url, code)
    socket.send("leave")
    expect(button(page, "Add a computer")).to_be_visible()
    seat = page.locator(".seat[data-position=right]")
    seat.get_by_role("button").tap()
    button(page, "Easy").tap()
    expect(seat).to_contain_text("Easy")
    expect(page.locator(".seat[data-position=left]")).to_contain_text("Empty seat")
    expect(page.locator("dialog[open]")).to_have_count(0)


def test_the_owner_of_a_taken_name_logs_in_and_comes_back_to_the_table(shared_server, open_page):
    page, code = open_page(PHONE, requests_may_fail=True), shared_server.create_guest().open_table()
    register(page, shared_server.url, name := f"阿婆{code}")
    page.context.clear_cookies()
    page.goto(f"{shared_server.url}/t/{code}")
    page.get_by_label("Your name").fill(name)
    button(page, "Join as a guest").tap()
    expect(page.get_by_role("alert")).to_contain_text("That name is taken")
    expect(page.get_by_label("Your name")).to_have_value(name)
    expect(page.get_by_label("Your name")).to_be_focused()
    assert find_axe_violations(page) == []
    page.get_by_role("link", name="It is my name: log in").tap()
    page.fill("[name=login]", name)
    page.fill("[name=password]", PASSWORD)
    page.keyboard.press("Enter")
    expect(page.locator(".seat[data-position=me] bdi")).to_have_text(name)
