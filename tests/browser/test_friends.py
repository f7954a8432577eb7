"""Befriending, inviting and playing, in two browsers."""

import pytest
from playwright.sync_api import expect

from tests.support.browser import (
    DESKTOP,
    PHONE,
    assert_fits_every_size,
    button,
    find_axe_violations,
    pick_point,
    register,
    stones,
    wait_for_turn,
)

pytestmark = pytest.mark.slow


def act_on_toast(page, text, action):
    toast = page.locator(".notification-toast > div")
    expect(toast).to_contain_text(text)
    toast.get_by_role("button", name=action).click()


def test_on_two_workers_they_befriend_invite_play_and_invite_again_after_a_restart(
    redis, start_server, open_page
):
    first, second = (start_server(REDIS_URL=redis.url) for _ in range(2))
    north, south = (
        open_page(DESKTOP, requests_may_fail=True),
        open_page(PHONE, requests_may_fail=True),
    )
    register(north, first.url, "north")
    north.goto(f"{first.url}/friends/")
    south.goto(north.input_value(".copy-link input").replace(first.url, second.url))
    south.fill("[name=name]", "south")
    button(south, "Add friend").tap()
    act_on_toast(north, "south would like to be your friend.", "Accept")
    expect(north.locator("#friends li")).to_contain_text("Online")
    expect(south.locator("#friends li")).to_contain_text("Online")

    south.goto(second.url)
    north.goto(f"{first.url}/new/gomoku/")
    button(north, "Open a table").click()
    expect(south.locator("#friends li")).to_contain_text("Gomoku")
    button(north, "Invite someone to this seat").click()
    expect(north.locator("#empty-seat li")).to_be_visible()
    north.locator("#empty-seat li").get_by_role("button", name="Invite").click()
    expect(north.locator("table-seats")).to_contain_text("Invited…")
    act_on_toast(south, "north invites you to play Gomoku.", "Join")
    for page in (north, south):
        button(page, "I am ready").click()
    for row in range(4, 9):
        for page, column in ((north, "h"), (south, "a"))[: 1 if row == 8 else 2]:
            wait_for_turn(page)
            pick_point(page, f"{column}{row}")
            expect(stones(page).and_(page.locator(f"[data-point={column}{row}]"))).to_be_attached()
    expect(south.locator("result-sheet")).to_be_visible()
    assert_fits_every_size(south)
    button(south, "Add friend").tap()
    expect(south.locator("#players .tag")).to_have_text("Friend")

    for server in (first, second):
        server.kill()
    south.goto("about:blank")
    for server in (first, second):
        server.start()
    north.goto(first.url)
    north.click(".current-user")
    button(north, "Play again with the same people").click()
    expect(north.locator("table-seats")).to_contain_text("Invited…")
    south.goto(f"{second.url}/friends/")
    assert find_axe_violations(south) == []
    south.goto(f"{second.url}/notifications/")
    south.get_by_role("link", name="Join").first.click()
    expect(north.locator("table-seats")).to_contain_text("south")


def test_adding_from_a_seat_challenging_and_changing_browser(shared_server, open_page):
    page, other, url = open_page(PHONE), shared_server.create_guest(), shared_server.url
    other.join(code := other.open_table())
    page.goto(f"{url}/t/{code}")
    button(page, "Join as a guest").tap()
    button(page, f"Add {other.name} as a friend").tap()
    button(page, "Add friend").tap()
    expect(page.locator("#players .tag")).to_have_text("Request sent")
    assert find_axe_violations(page) == []
    (name,) = other.get("/api/me/friends")["incoming"]

    page.goto(f"{url}/accounts/carry-on/")
    button(page, "Show my link and QR code").tap()
    link = page.input_value(".copy-link input")
    page = open_page(PHONE)
    page.goto(link)
    button(page, f"Play as {name}").tap()
    page.get_by_role("link", name="Friends", exact=True).tap()
    with page.expect_response("**/friends/presence"):
        page.get_by_role("switch").check()
    page.reload()
    expect(page.get_by_role("switch")).to_be_checked()
    page.get_by_role("link", name=other.name).tap()
    expect(button(page, "Challenge")).to_be_visible()
    assert find_axe_violations(page) == []
    button(page, "Challenge").tap()
    expect(page.locator("table-seats")).to_contain_text("Invited…")
    assert other.get("/api/me/notifications")["notifications"][0]["kind"] == "invitation"
