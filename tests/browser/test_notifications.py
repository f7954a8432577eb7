"""The toast, the bell, and how a round takes a player to their table."""

import uuid

import pytest
from playwright.sync_api import expect

from tests.support.browser import (
    PHONE,
    PHONE_LANDSCAPE,
    assert_fits,
    button,
    find_axe_violations,
    register,
    seat_page_as_landlord,
)
from tests.support.notifications import store_notification

pytestmark = pytest.mark.slow


def toast(page):
    return page.locator(".notification-toast > div")


def test_one_tap_acts_on_a_toast_and_a_round_moves_the_player_once(shared_server, open_page):
    page, name, url = open_page(PHONE), uuid.uuid4().hex[:8], shared_server.url
    register(page, url, name)
    store_notification(shared_server, name)
    expect(toast(page)).to_contain_text("Come and see.")
    expect(page.locator(".bell b")).to_have_text("1")
    assert find_axe_violations(page) == []
    toast(page).get_by_role("button", name="View").tap()
    expect(page).to_have_url(f"{url}/leaderboard/")

    code = shared_server.create_guest().open_table()
    store_notification(shared_server, name, "round", f"/t/{code}")
    expect(page).to_have_url(f"{url}/t/{code}")
    page.go_back()
    store_notification(shared_server, name, url="/", text="Still here.")
    expect(toast(page)).to_contain_text("Still here.")
    expect(page).to_have_url(f"{url}/leaderboard/")
    page.goto(f"{url}/notifications/")
    expect(page.locator(".notifications li")).to_have_count(3)


def test_a_round_waits_for_the_match_in_play_and_covers_none_of_it(shared_server, open_page):
    page = open_page(PHONE)
    seat_page_as_landlord(page, shared_server)
    name, here = page.get_attribute("table-page", "data-name"), page.url
    store_notification(
        shared_server,
        name,
        "round",
        text="Round 2 of the Spring Cup has begun. Your table is waiting.",
    )
    expect(toast(page)).to_be_visible()
    for device in (PHONE_LANDSCAPE, PHONE):
        page.set_viewport_size(device["viewport"])
        assert_fits(page)
        box, play_area = toast(page).bounding_box(), page.locator(".play-area").bounding_box()
        assert box["y"] + box["height"] <= play_area["y"] + 1
    assert page.url == here


def test_a_round_takes_the_player_once_their_match_has_ended(shared_server, open_page):
    page, guest = open_page(PHONE), shared_server.create_guest()
    other = guest.join(code := guest.open_table(game="gomoku", turn_seconds=0))
    page.goto(f"{shared_server.url}/t/{code}")
    button(page, "Join as a guest").tap()
    other.send("ready")
    button(page, "I am ready").tap()
    other.wait_for_state(lambda state: state["match"])
    store_notification(shared_server, page.get_attribute("table-page", "data-name"), "round")
    expect(toast(page)).to_be_visible()
    page.reload()
    expect(toast(page)).to_be_visible()
    other.send("resign")
    expect(page).to_have_url(f"{shared_server.url}/leaderboard/")
