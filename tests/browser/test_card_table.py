import pytest
from playwright.sync_api import expect

from tests.support.browser import (
    DESKTOP,
    PHONE,
    PHONE_LANDSCAPE,
    assert_fits,
    button,
    cards_in_hand,
    play_to_the_end,
    seat_page_as_landlord,
)

pytestmark = pytest.mark.slow


def test_one_tap_on_the_home_page_deals_a_hand_against_the_computer(shared_server, open_page):
    page = open_page(PHONE, "zh-CN")
    page.goto(shared_server.url)
    button(page, "和电脑玩").first.tap()
    assert len(cards_in_hand(page)) == 17
    play_to_the_end([page])
    button(page, "再来一局").tap()
    expect(page.locator("result-sheet")).to_be_hidden()
    expect(page.locator(".total")).to_have_count(3)


@pytest.mark.parametrize(
    "device", [PHONE, PHONE_LANDSCAPE, DESKTOP], ids=["phone", "landscape", "desktop"]
)
def test_twenty_cards_fit_the_screen_each_a_finger_wide(shared_server, open_page, device):
    page = open_page(device)
    seat_page_as_landlord(page, shared_server)
    assert_fits(page)
    assert (
        min(card.bounding_box()["width"] for card in page.locator("card-hand button").all()) >= 30
    )
    assert page.title().startswith("● Your turn")


def test_the_play_button_names_the_selection_or_says_why_not(shared_server, open_page):
    page = open_page(DESKTOP)
    seat_page_as_landlord(page, shared_server)
    cards = page.locator("card-hand button")
    expect(page.locator("[data-play]")).to_have_text("Play")
    cards.last.press("Space")
    expect(page.locator("[data-play]")).to_contain_text("Single")
    cards.nth(5).click()
    expect(page.locator(".advice")).to_have_text("These cards do not make a play")
    expect(page.locator("[data-play]")).to_be_disabled()


def test_leaving_a_match_is_confirmed_and_costs_points(shared_server, open_page):
    page = open_page(DESKTOP)
    seat_page_as_landlord(page, shared_server)
    page.click("[data-leave]")
    page.click("#confirm-leave [value=leave]")
    expect(page.locator(".current-user b")).to_have_text("980")


def test_logging_out_in_one_tab_ends_the_table_in_another(shared_server, open_page):
    page = open_page(DESKTOP)
    seat_page_as_landlord(page, shared_server)
    other = page.context.new_page()
    other.goto(f"{shared_server.url}/accounts/logout/")
    other.click("[type=submit]")
    expect(page.locator("#disconnected p")).to_have_text("Log in, or play as a guest.")
