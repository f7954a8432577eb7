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
    "device", [PHONE, PHONE_LANDSCAPE, DESKTOP], ids=["phone", "sideways", "desktop"]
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


def test_a_move_made_while_the_server_is_down_is_played_once_when_it_is_back(
    start_server, open_page
):
    page, server = open_page(PHONE), start_server()
    seat_page_as_landlord(page, server)
    hand = cards_in_hand(page)
    page.reload()
    assert cards_in_hand(page) == hand
    server.kill()
    expect(page.locator(".banner")).to_have_text("Reconnecting…")
    button(page, "Auto-play").tap()
    expect(page.locator(".toast")).to_contain_text("Not sent")
    page.locator("card-hand button").last.tap()
    page.tap("[data-play]")
    server.start()
    expect(page.locator("card-hand button")).to_have_count(19)
    expect(page.locator(".banner")).to_be_hidden()
    assert cards_in_hand(page) == hand[:-1]


def test_leaving_a_match_is_confirmed_and_costs_points(shared_server, open_page):
    page = open_page(DESKTOP)
    seat_page_as_landlord(page, shared_server)
    page.click("[data-leave]")
    page.click("#leaving [value=leave]")
    expect(page.locator(".me b")).to_have_text("980")


def test_logging_out_in_one_tab_ends_the_table_in_another(shared_server, open_page):
    page = open_page(DESKTOP)
    seat_page_as_landlord(page, shared_server)
    other = page.context.new_page()
    other.goto(f"{shared_server.url}/accounts/logout/")
    other.click("[type=submit]")
    expect(page.locator("#ended p")).to_have_text("Log in, or play as a guest.")


@pytest.mark.parametrize("lost", ["the move", "its answer"])
def test_when_the_connection_is_cut_in_mid_turn_the_move_is_played_once(
    shared_server, open_page, lost
):
    page, cut = open_page(PHONE), []

    def relay(browser_side):
        server_side = browser_side.connect_to_server()

        def pass_on(message):
            is_first_play = not cut and '"move"' in message[:15] and "bid" not in message
            if not is_first_play or lost == "its answer":
                server_side.send(message)
            if is_first_play:
                cut.append(message)
                server_side.on_message(lambda _: None)
                browser_side.close(code=3000)

        browser_side.on_message(pass_on)

    page.route_web_socket("**/ws/tables/*", relay)
    other, _ = seat_page_as_landlord(page, shared_server)
    hand = cards_in_hand(page)
    page.locator("card-hand button").last.tap()
    page.tap("[data-play]")
    expect(page.locator("card-hand button")).to_have_count(19)
    expect(page.locator(".banner")).to_be_hidden()
    other.wait_until_idle()
    assert (len(cut), cards_in_hand(page), other.match["view"]["played"]) == (
        1,
        hand[:-1],
        hand[-1:],
    )
