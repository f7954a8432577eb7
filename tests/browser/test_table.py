import pytest
from playwright.sync_api import expect

from tests.support.browser import (
    DESKTOP,
    PHONE,
    SIDEWAYS,
    button,
    cards_in_hand,
    play_to_the_end,
)
from tests.support.client import play

OUT_OF_SIGHT = """() => [...document.querySelectorAll(".felt :is(.seat, .card, button)")]
  .map((node) => node.getBoundingClientRect())
  .filter((b) => b.left < 0 || b.top < 0 || b.right > innerWidth || b.bottom > innerHeight)
  .length"""


def landlord_against_two_sockets(page, server):
    """Seat the page with two guests who pass until it has bid 3."""
    guests = [server.guest(), server.guest()]
    code = guests[0].open_table(turn_seconds=0)
    sockets = [guest.join(code) for guest in guests]
    page.goto(f"{server.url}/t/{code}")
    button(page, "Join as a guest").click()
    for socket in sockets:
        socket.send("ready")
    button(page, "I am ready").click()
    for socket in sockets:
        socket.until(lambda state: state["match"])
    play(sockets, lambda view: "pass", plies=2 - sockets[0].match["turn"])
    button(page, "Bid 3").click()
    expect(page.locator("card-hand button")).to_have_count(20)
    return sockets


def test_one_tap_on_the_home_page_deals_a_hand_against_the_computer(site, open_page):
    page = open_page(PHONE, "zh-CN")
    page.goto(site.url)
    button(page, "和电脑玩").first.tap()
    assert len(cards_in_hand(page)) == 17
    play_to_the_end([page])
    button(page, "再来一局").tap()
    expect(page.locator("result-sheet")).to_be_hidden()
    expect(page.locator(".total")).to_have_count(3)


@pytest.mark.parametrize("device", [PHONE, SIDEWAYS, DESKTOP], ids=["phone", "sideways", "desktop"])
def test_twenty_cards_fit_the_screen_each_a_finger_wide(site, open_page, device):
    page = open_page(device)
    landlord_against_two_sockets(page, site)
    assert page.evaluate(OUT_OF_SIGHT) == 0
    assert (
        min(card.bounding_box()["width"] for card in page.locator("card-hand button").all()) >= 30
    )
    assert page.title().startswith("● Your turn")


def test_the_play_button_names_the_selection_or_says_why_not(site, open_page):
    page = open_page(DESKTOP)
    landlord_against_two_sockets(page, site)
    cards = page.locator("card-hand button")
    expect(page.locator("[data-play]")).to_have_text("Play")
    cards.last.press("Space")
    expect(page.locator("[data-play]")).to_contain_text("Single")
    cards.nth(5).click()
    expect(page.locator(".advice")).to_have_text("These cards do not make a play")
    expect(page.locator("[data-play]")).to_be_disabled()


def test_a_move_made_while_the_server_is_down_is_played_once_when_it_is_back(serve, open_page):
    page, server = open_page(PHONE), serve()
    landlord_against_two_sockets(page, server)
    hand = cards_in_hand(page)
    page.reload()
    assert cards_in_hand(page) == hand
    server.kill()
    expect(page.locator(".banner")).to_have_text("Reconnecting…")
    page.locator("card-hand button").last.tap()
    page.tap("[data-play]")
    server.start()
    expect(page.locator("card-hand button")).to_have_count(19)
    expect(page.locator(".banner")).to_be_hidden()
    assert cards_in_hand(page) == hand[:-1]


def test_leaving_a_match_is_confirmed_and_costs_points(site, open_page):
    page = open_page(DESKTOP)
    landlord_against_two_sockets(page, site)
    page.click("[data-leave]")
    page.click("#leaving [value=leave]")
    expect(page.locator(".me b")).to_have_text("980")


def test_logging_out_in_one_tab_ends_the_table_in_another(site, open_page):
    page = open_page(DESKTOP)
    landlord_against_two_sockets(page, site)
    other = page.context.new_page()
    other.goto(f"{site.url}/accounts/logout/")
    other.click("[type=submit]")
    expect(page.locator("#ended p")).to_have_text("Log in, or play as a guest.")
