"""The second tap of a double tap is ignored, but deliberate quick taps count."""

import pytest
from playwright.sync_api import expect

from tests.support.browser import (
    DESKTOP,
    PHONE,
    button,
    open_table,
    pick_point,
    seat_page_as_landlord,
    stones,
)
from tests.support.client import play_match, start_match
from tests.support.services import wait_until
from tests.support.touch import TouchInput, get_centre

ONE_SCREEN = "Two on this screen, for no points"


def wait_for_handlers(page, condition):
    """Wait until `condition` holds. Playwright runs event handlers only during a call to it."""
    wait_until(lambda: page.evaluate("true") and condition())


def test_one_screen_confirms_a_draw_and_play_again_does_not_draw(shared_server, open_page):
    page = open_page(PHONE)
    touch = TouchInput(page)
    open_table(page, shared_server.url, "gomoku", submit=ONE_SCREEN)
    touch.double_tap(button(page, "Draw"))
    expect(page.locator("#confirm-draw")).to_be_visible()
    assert "offer" not in touch.commands
    touch.double_tap(button(page, "End in a draw"))
    expect(page.locator("result-sheet h2")).to_have_text("A draw")
    touch.double_tap(button(page, "Play again"))
    assert touch.commands[-2:] == ["offer", "ready"]
    expect(page.locator("dialog[open], result-sheet:visible")).to_have_count(0)


@pytest.mark.slow
def test_aim_and_confirm_is_quick_and_take_back_undoes_one_turn(shared_server, open_page):
    page = open_page(PHONE)
    touch = TouchInput(page)
    open_table(page, shared_server.url, "gomoku", submit="Play the computer")
    expect(button(page, "Hint")).to_be_enabled()
    x, y = get_centre(page.locator("stone-board"))
    for turn, point in enumerate([(x - 120, y - 120), (x + 120, y + 120)], 1):
        touch.double_tap(point)
        expect(stones(page)).to_have_count(2 * turn)
    touch.double_tap(button(page, "Take back"))
    expect(stones(page)).to_have_count(2)


@pytest.mark.slow
def test_cards_side_by_side_are_selected_as_fast_as_they_are_tapped(shared_server, open_page):
    page = open_page(PHONE)
    touch = TouchInput(page)
    seat_page_as_landlord(page, shared_server)
    cards = page.locator("card-hand button")
    (x, y), (beside, _) = get_centre(cards.nth(12)), get_centre(cards.nth(13))
    touch.tap((x + 8, y))
    touch.tap((beside - 8, y), after=0.1)
    touch.tap((beside + 22, y), after=0.1)
    expect(page.locator("card-hand [aria-pressed=true]")).to_have_count(3)


@pytest.mark.slow
def test_a_replay_steps_as_fast_as_it_is_tapped(shared_server, open_page):
    page, guests = open_page(PHONE), [shared_server.create_guest(), shared_server.create_guest()]
    touch, code = TouchInput(page), guests[0].open_table(game="gomoku")
    sockets, points = [guest.join(code) for guest in guests], iter(["h8", "i9", "j10", "k11"])
    start_match(sockets)
    match = play_match(sockets, lambda view: next(points), plies=4)
    sockets[0].send("resign")
    sockets[0].wait_until_idle()
    page.goto(f"{shared_server.url}/matches/{match['id']}/")
    expect(page.locator(".ply")).to_have_text("0/4")
    touch.double_tap(button(page, "Next move"))
    expect(page.locator(".ply")).to_have_text("2/4")


@pytest.mark.slow
def test_enter_held_down_gets_ready_and_does_no_more(shared_server, open_page):
    page = open_page(DESKTOP)
    touch = TouchInput(page)
    page.goto(f"{shared_server.url}/t/{shared_server.create_guest().open_table()}")
    button(page, "Join as a guest").click()
    button(page, "I am ready").focus()
    page.keyboard.down("Enter")
    expect(button(page, "Cancel ready")).to_be_focused()
    page.keyboard.down("Enter")
    page.keyboard.up("Enter")
    touch.wait_until_idle()
    assert touch.commands == ["ready"]


@pytest.mark.slow
def test_a_command_is_not_repeated_while_its_answer_is_on_its_way(shared_server, open_page):
    page, held = open_page(DESKTOP), []

    def hold_commands(browser_side):
        browser_side.connect_to_server()
        browser_side.on_message(lambda text: held.append(text))

    page.route_web_socket("**/ws/tables/*", hold_commands)
    open_table(page, shared_server.url, "doudizhu")
    button(page, "Add a computer").dblclick()
    button(page, "I am ready").click()
    wait_for_handlers(page, lambda: any('"ready"' in text for text in held))
    assert sum("add_bot" in text for text in held) == 1


@pytest.mark.slow
def test_a_form_is_not_posted_again_while_its_answer_is_on_its_way(shared_server, open_page):
    page, posts = open_page(DESKTOP), []
    page.goto(shared_server.url)
    # A browser stays on its page after a 204, as it does while it waits.
    page.route("**/*", lambda route: route.fulfill(status=204))
    page.on("request", lambda request: request.method == "POST" and posts.append(request.url))
    for name in ("Play the computer", "Play the computer", "Quick match"):
        button(page, name).first.click()
    wait_for_handlers(page, lambda: len(set(posts)) == 2)
    assert len(posts) == 2


@pytest.mark.slow
def test_a_lesson_keeps_its_place_over_back_and_a_reload(shared_server, open_page):
    page = open_page(DESKTOP)
    page.goto(shared_server.url)
    page.locator("#wuhu").get_by_role("link", name="Learn").click()
    pick_point(page, page.locator("stone-board .hint").get_attribute("data-point"))
    progress = page.locator("progress")
    expect(progress).to_have_attribute("value", "2")
    page.reload()
    expect(progress).to_have_attribute("value", "2")
    page.get_by_role("link", name="Rules").click()
    page.go_back()
    expect(progress).to_have_attribute("value", "2")
