"""A forced pass and a last card that play themselves. The tests advance the page's clock."""

import json

import pytest
from playwright.sync_api import expect

from tests.support.browser import PHONE, button
from tests.support.doudizhu import make_setup
from tests.support.practice import make_doudizhu_record, open_practice
from tests.support.server import Server
from tests.support.tcp_proxy import TcpProxy

pytestmark = pytest.mark.slow

LONGEST_DELAY_MS = 3200
PASSES = ("pass", "pass")
SWITCH = "Play forced moves for me"

AFTER_A_ROCKET = make_doudizhu_record(make_setup("BR"), "bid 3", "BR")
LANDLORDS_LAST_CARD = make_doudizhu_record(
    make_setup("3456789TJQKA34567", kitty="892"),
    *("bid 3", "3456789TJQKA", *PASSES, "3456789", *PASSES),
)
LAST_CARD_OVER_A_PARTNER = make_doudizhu_record(
    make_setup("4", "3456789TJQ222AABR", "KKKK5"),
    *("bid 3", "4", "B", *PASSES, "3456789TJQ", *PASSES, "222", *PASSES, "AA"),
    *("KKKK", *PASSES, "5", "pass"),
)
BIDDING = make_doudizhu_record(make_setup(), "bid 2")
LANDLORDS_LAST_TWO = make_doudizhu_record(
    make_setup("3456789TJQKA56789", kitty="T34"),
    *("bid 3", "3456789TJQKA", *PASSES, "56789T", *PASSES),
)

SET_HIDDEN = """(value) => {
  Object.defineProperty(document, "hidden", { value, configurable: true });
  document.dispatchEvent(new Event("visibilitychange"));
}"""
RECORD_MOVES = """
globalThis.moves = [];
const send = WebSocket.prototype.send;
WebSocket.prototype.send = function (text) {
  if (JSON.parse(text).type === "move") moves.push(JSON.parse(text).move);
  send.call(this, text);
};"""


@pytest.fixture(scope="module")
def paused_server(make_data_folder):
    with Server(make_data_folder(), TEAHOUSE_COMPUTER_SECONDS="3600") as server:
        yield server


@pytest.fixture
def open_position(open_page, paused_server):
    def open_one(record, seat, server=paused_server, **options):
        page = open_page(PHONE, **options)
        page.context.add_init_script(RECORD_MOVES)
        page.clock.install(time=0)
        page.clock.pause_at(60)
        open_practice(page, server, record, seat)
        return page

    return open_one


def open_second_tab(page):
    tab = page.context.new_page()
    tab.goto(page.url)
    expect(tab.locator("card-hand button").first).to_be_visible()
    return tab


def moves_after_the_delay(page):
    page.clock.run_for(LONGEST_DELAY_MS)
    return page.evaluate("moves")


def expect_passed(page):
    expect(page.locator(".last-move[data-position=me] .call")).to_have_text("Pass")


def test_a_forced_pass_plays_itself_after_a_delay_and_keeps_the_selection(open_position):
    page = open_position(AFTER_A_ROCKET, 1)
    expect(page.locator("card-table .controls button")).to_have_text(["Cannot beat it"])
    expect(page.locator(".advice")).to_contain_text("Settings")
    page.locator("card-hand button").last.tap()
    page.clock.run_for(900)
    assert page.evaluate("moves") == []
    assert moves_after_the_delay(page) == ["pass"]
    expect_passed(page)
    expect(page.locator("card-hand [aria-pressed=true]")).to_have_count(1)


def test_the_delay_varies_and_a_hidden_tab_plays_nothing(open_position):
    page, delays = open_position(AFTER_A_ROCKET, 1), set()
    for _ in range(3):
        page.evaluate(SET_HIDDEN, False)
        controls = page.locator("card-table .controls")
        delays.add(controls.evaluate("(node) => node.style.getPropertyValue('--delay')"))
        page.evaluate(SET_HIDDEN, True)
    assert len(delays) == 3
    assert moves_after_the_delay(page) == []
    page.evaluate(SET_HIDDEN, False)
    assert moves_after_the_delay(page) == ["pass"]


def test_a_tap_during_the_delay_passes_once(open_position):
    page = open_position(AFTER_A_ROCKET, 1)
    button(page, "Cannot beat it").tap()
    assert moves_after_the_delay(page) == ["pass"]
    expect_passed(page)


def test_the_last_card_plays_itself(open_position):
    page = open_position(LANDLORDS_LAST_CARD, 0)
    expect(page.locator("[data-play]:enabled")).to_have_text("Single 2")
    assert [move[0] for move in moves_after_the_delay(page)] == ["2"]
    page.clock.resume()
    expect(page.locator("result-sheet")).to_be_visible()


@pytest.mark.parametrize("record", [BIDDING, LAST_CARD_OVER_A_PARTNER], ids=["bid", "partner"])
def test_a_choice_is_left_to_the_person(open_position, record):
    page = open_position(record, 1)
    expect(page.locator("[data-move=pass]")).to_be_enabled()
    assert moves_after_the_delay(page) == []


def test_two_tabs_make_one_pass_and_no_error(open_position):
    page = open_position(AFTER_A_ROCKET, 1)
    tabs = [page, open_second_tab(page)]
    page.clock.run_for(LONGEST_DELAY_MS)
    for tab in tabs:
        expect_passed(tab)
        expect(tab.locator(".seat[data-turn]")).to_have_attribute("data-position", "right")
        expect(tab.locator(".toast")).to_be_hidden()


def test_a_pass_that_falls_due_offline_is_played_after_reconnecting(open_position, paused_server):
    with TcpProxy(paused_server) as proxy:
        page = open_position(AFTER_A_ROCKET, 1, proxy, requests_may_fail=True)
        proxy.go_offline()
        page.clock.run_for(LONGEST_DELAY_MS)
        proxy.go_online()
        page.clock.resume()
        expect_passed(page)


def test_the_switch_follows_the_person_to_other_tabs_and_devices(open_position, open_page):
    page = open_position(AFTER_A_ROCKET, 1)
    tab = open_second_tab(page)
    page.tap("[data-opens=preferences]")
    with page.expect_response("**/api/me/preferences") as saved:
        page.get_by_label(SWITCH).uncheck()
    assert json.loads(saved.value.text()) == {"automatic_moves": False}
    expect(tab.locator("[data-automatic]")).to_have_count(0)
    assert moves_after_the_delay(page) == moves_after_the_delay(tab) == []

    device = open_page(PHONE)
    device.context.add_cookies(page.context.cookies())
    device.goto(page.url)
    expect(button(device, "Cannot beat it")).to_be_visible()
    expect(device.get_by_label(SWITCH)).not_to_be_checked()


def test_a_choice_that_cannot_be_saved_says_so_and_holds(open_position):
    page = open_position(AFTER_A_ROCKET, 1, requests_may_fail=True)
    page.route("**/api/me/preferences", lambda route: route.abort())
    page.tap("[data-opens=preferences]")
    page.get_by_label(SWITCH).uncheck()
    expect(page.locator("[data-not-saved]")).to_be_visible()
    assert moves_after_the_delay(page) == []


def test_a_page_that_let_a_turn_go_by_waits_for_a_touch(open_position, shared_server):
    page = open_position(LANDLORDS_LAST_TWO, 0, shared_server)
    tab = open_second_tab(page)
    tab.locator("card-hand button").first.tap()
    tab.tap("[data-play]")
    expect(button(page, "Cannot beat it")).to_be_visible()
    tab.close()
    assert moves_after_the_delay(page) == []
    page.tap(".match-info")
    assert moves_after_the_delay(page)[0] == "pass"
