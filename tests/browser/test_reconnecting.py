"""Pages that lose their connection: to a dead network, a slow one, or a restarting server."""

import os

import pytest
from playwright.sync_api import expect

from tests.support.browser import (
    PHONE,
    button,
    cards_in_hand,
    seat_page_as_landlord,
)
from tests.support.tcp_proxy import TcpProxy

pytestmark = pytest.mark.slow


@pytest.fixture
def proxy(shared_server):
    with TcpProxy(shared_server) as proxy:
        yield proxy


@pytest.fixture
def open_phone(open_page):
    def open_one(url):
        page = open_page(PHONE, requests_may_fail=True)
        page.goto(url)
        return page

    return open_one


def tap_quick_match(page):
    page.locator("#gomoku").get_by_text("Quick match").tap()
    return page


def expect_one_match(*pages):
    for page in pages:
        expect(button(page, "Resign")).to_be_visible(timeout=60_000)
    assert len({page.url.rsplit("/", 1)[1] for page in pages}) == 1


def test_no_match_starts_with_a_phone_that_only_seems_to_be_online(
    shared_server, proxy, open_phone
):
    guest = shared_server.create_guest()
    code = guest.open_table(game="gomoku")
    other, page = guest.join(code), open_phone(f"{proxy.url}/t/{code}")
    button(page, "Join as a guest").tap()
    button(page, "I am ready").tap()
    expect(button(page, "Cancel ready")).to_be_visible()
    proxy.go_offline()
    other.send("ready")
    other.wait_until_idle()
    assert other.state["seats"][1]["online"]
    assert (other.state["phase"], other.state["waiting_for"]) == ("waiting", [1])
    proxy.go_online()
    expect_one_match(page)


def test_a_quick_match_player_who_loses_their_seat_while_offline_gets_another(
    shared_server, proxy, open_phone
):
    phone, stayer = (
        tap_quick_match(open_phone(proxy.url)),
        tap_quick_match(open_phone(shared_server.url)),
    )
    expect_one_match(phone, stayer)
    button(stayer, "Resign").tap()
    stayer.locator("#confirm-resign").get_by_role("button", name="Resign").tap()
    button(phone, "Play again").tap()
    expect(button(phone, "Cancel ready")).to_be_visible()
    proxy.go_offline()
    button(stayer, "Play again").tap()
    expect(stayer.locator(".searching")).to_be_visible(timeout=40_000)
    expect_one_match(stayer, tap_quick_match(open_phone(shared_server.url)))
    proxy.go_online()
    expect_one_match(phone, tap_quick_match(open_phone(shared_server.url)))


def test_a_page_that_loads_after_its_seat_was_freed_still_plays(shared_server, open_phone):
    slow, held = open_phone(shared_server.url), []
    slow.route("**/t/*", lambda route: held.append(route), times=1)
    tap_quick_match(slow)
    other = tap_quick_match(open_phone(shared_server.url))
    expect(other.locator(".searching")).to_be_visible(timeout=40_000)
    held[0].continue_()
    expect_one_match(slow, other)


@pytest.mark.skipif(os.name == "nt", reason="Windows has no SIGTERM")
def test_the_page_resumes_by_itself_after_the_server_drains(start_server, open_page):
    page, server = open_page(PHONE), start_server()
    seat_page_as_landlord(page, server)
    hand = cards_in_hand(page)
    server.process.terminate()
    expect(page.locator(".banner")).to_have_text("Reconnecting…")
    assert server.process.wait(30) == 0
    server.start()
    expect(page.locator(".banner")).to_be_hidden()
    page.locator("card-hand button").last.tap()
    page.tap("[data-play]")
    expect(page.locator("card-hand button")).to_have_count(19)
    assert cards_in_hand(page) == hand[:-1]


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


@pytest.mark.parametrize("lost", ["the move", "its answer"])
def test_when_the_connection_is_cut_in_mid_turn_the_move_is_played_once(
    shared_server, open_page, lost
):
    page, cut = open_page(PHONE), []

    def relay(browser_side):
        server_side = browser_side.connect_to_server()

        def forward(message):
            is_first_play = not cut and '"move"' in message[:15] and "bid" not in message
            if not is_first_play or lost == "its answer":
                server_side.send(message)
            if is_first_play:
                cut.append(message)
                server_side.on_message(lambda _: None)
                browser_side.close(code=3000)

        browser_side.on_message(forward)

    page.route_web_socket("**/ws/tables/*", relay)
    other, _ = seat_page_as_landlord(page, shared_server)
    hand = cards_in_hand(page)
    page.locator("card-hand button").last.tap()
    page.tap("[data-play]")
    expect(page.locator("card-hand button")).to_have_count(19)
    expect(page.locator(".banner")).to_be_hidden()
    other.wait_until_idle()
    assert len(cut) == 1
    assert (cards_in_hand(page), other.match["view"]["played"]) == (hand[:-1], hand[-1:])
