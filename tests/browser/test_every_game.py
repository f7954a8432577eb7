"""A whole match of each game: by touch, by keyboard, and with large text."""

import pytest
from playwright.sync_api import expect

from tests.support.browser import (
    DESKTOP,
    PHONE,
    assert_fits,
    assert_fits_every_size,
    choose_points,
    open_table,
    play_to_the_end,
    take_turn,
    wait_for_hinted_button,
    wait_for_turn,
)

TABLES = {
    "doudizhu": ("Rob and double", {"option_wild": "true"}),
    "bigtwo": ("Four players", {}),
    "gomoku": ("Tournament", {}),
    "wuhu": ("Folk", {}),
}


def assert_result_sums_to_zero(page):
    expect(page.locator("result-sheet h2")).not_to_be_empty()
    shown = page.locator(".result-row .numeric").all_inner_texts()
    assert sum(int(points.replace("−", "-")) for points in shown) == 0


@pytest.mark.parametrize("game", TABLES)
def test_by_touch_on_a_phone_with_no_scrolling_at_any_size(shared_server, open_page, game):
    page, (preset, fields) = open_page(PHONE), TABLES[game]
    open_table(page, shared_server.url, game, preset, "Play the computer", clock="0 0 0", **fields)
    for _ in range(2):
        wait_for_turn(page)
        assert_fits_every_size(page)
        take_turn(page)
    play_to_the_end([page])
    assert_result_sums_to_zero(page)
    assert_fits_every_size(page)


def tab_to(page, selector, key="Tab"):
    for _ in range(60):
        if page.evaluate("(wanted) => document.activeElement.matches(wanted)", selector):
            return
        page.keyboard.press(key)
    raise AssertionError(f"the keyboard cannot reach {selector}")


def aim_at(page, point):
    """Move the cursor to a point with the arrow keys, guided by the screen reader's text."""
    spoken = page.locator("stone-board .visually-hidden")
    while (aim := spoken.inner_text().split(",")[0]) != point:
        if not aim or aim[0] != point[0]:
            page.keyboard.press("ArrowRight" if aim < point else "ArrowLeft")
        else:
            page.keyboard.press("ArrowUp" if int(aim[1:]) < int(point[1:]) else "ArrowDown")


def take_turn_by_keyboard(page):
    # One check, as a forced move may play itself at any moment.
    if not page.evaluate(
        "document.title[0] === '●' && !document.querySelector('[data-automatic]')"
    ):
        return False
    announced = page.locator(".announcer")
    announced.evaluate("(node) => node.replaceChildren()")
    if page.locator("stone-board").count():
        tab_to(page, "[data-hint]")
        page.keyboard.press("Enter")
        points = choose_points(page)
        tab_to(page, "stone-board", "Shift+Tab")
        for point in points:
            aim_at(page, point)
            page.keyboard.press("Enter")
    elif page.locator("[data-play]").count():
        tab_to(page, "[data-hint]", "Shift+Tab")
        page.keyboard.press("Enter")
        if wait_for_hinted_button(page).get_attribute("data-move"):
            tab_to(page, "[data-move=pass]", "Shift+Tab")
        else:
            tab_to(page, "card-hand button")
        page.keyboard.press("Enter")
    else:
        tab_to(page, "card-table .controls button", "Shift+Tab")
        page.keyboard.press("Enter")
    expect(announced).not_to_be_empty()
    return True


@pytest.mark.slow
@pytest.mark.parametrize("game", TABLES)
def test_by_keyboard_alone_on_a_desktop(shared_server, open_page, game):
    page = open_page(DESKTOP, reduced_motion="reduce")
    page.goto(shared_server.url)
    tab_to(page, f"#{game} .primary")
    page.keyboard.press("Enter")
    page.wait_for_url("**/t/*")
    play_to_the_end([page], take_turn_by_keyboard)
    assert_result_sums_to_zero(page)
    expect(page.locator("table-controls .primary")).to_be_focused()


@pytest.mark.slow
@pytest.mark.parametrize("game", ["doudizhu", "wuhu"])
def test_with_text_at_twice_the_size(shared_server, open_page, game):
    page = open_page(PHONE)
    open_table(page, shared_server.url, game, submit="Play the computer")
    page.evaluate("document.documentElement.style.fontSize = '200%'")
    for _ in range(3):
        wait_for_turn(page)
        if game == "doudizhu":
            assert_fits(page)
        take_turn(page)
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
