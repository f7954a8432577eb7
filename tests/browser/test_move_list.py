"""The list of moves at a table, and looking back through it during a board game."""

import pytest
from playwright.sync_api import expect

from tests.support.browser import (
    DESKTOP,
    PHONE,
    assert_fits_every_size,
    button,
    find_axe_violations,
    pick_point,
    seat_page_as_landlord,
    stones,
)
from tests.support.tcp_proxy import TcpProxy

pytestmark = pytest.mark.slow


def listed(page):
    return page.locator("move-list:visible .move")


def record_commands(page):
    sent = []
    page.on("websocket", lambda socket: socket.on("framesent", lambda text: sent.append(text)))
    return sent


def start_gomoku(page, server, url=None):
    """Start a match in which a socket has Black and has played h8, and return that socket."""
    guest = server.create_guest()
    code = guest.open_table(game="gomoku", turn_seconds=0)
    other = guest.join(code)
    other.send("ready")
    page.goto(f"{url or server.url}/t/{code}")
    button(page, "Join as a guest").click()
    button(page, "I am ready").click()
    other.wait_for_state(lambda state: state["match"])
    other.move("h8")
    expect(stones(page)).to_have_count(1)
    return other


def answer(other, move):
    other.wait_until_idle()
    other.wait_for_state(lambda state: state["match"]["turn"] == 0)
    match = other.match
    other.send("move", match=match["id"], epoch=match["epoch"], ply=match["ply"], move=move)


def test_a_phone_looks_back_and_cannot_move_there(shared_server, open_page):
    page = open_page(PHONE)
    sent = record_commands(page)
    other = start_gomoku(page, shared_server)
    expect(page.locator(".status")).to_have_text("Your turn")
    pick_point(page, "a1")
    expect(listed(page)).to_have_text(["h8", "a1"])
    button(page, "Previous move").tap()
    expect(stones(page)).to_have_count(1)

    answer(other, "i9")
    expect(page.locator(".status")).to_have_text("Looking back Move 1 of 3 · Your turn")
    pick_point(page, "c3")
    expect(stones(page)).to_have_count(1)
    assert find_axe_violations(page) == []
    assert_fits_every_size(page)
    button(page, "Back to the game").tap()
    expect(stones(page)).to_have_count(3)

    page.locator("stone-board").tap(position={"x": 60, "y": 60})
    page.get_by_role("button", name="Place at").tap()
    expect(listed(page)).to_have_count(4)
    assert sum('"type":"move"' in text for text in sent) == 2
    assert not any('"type":"moves"' in text for text in sent)


def test_the_list_is_right_after_a_take_back_a_reload_and_a_reconnection(shared_server, open_page):
    page = open_page(DESKTOP)
    with TcpProxy(shared_server) as proxy:
        other = start_gomoku(page, shared_server, proxy.url)
        pick_point(page, "a1")
        answer(other, "i9")
        listed(page).nth(2).wait_for()
        listed(page).first.click()
        page.keyboard.press("ArrowRight")
        expect(stones(page)).to_have_count(2)
        other.send("offer", what="takeback")
        expect(page.locator(".status")).to_contain_text("asks to take back")
        button(page, "Back to the game").click()
        button(page, "Accept").click()
        expect(listed(page)).to_have_text(["h8", "a1"])
        answer(other, "g7")
        page.reload()
        expect(listed(page)).to_have_text(["h8", "a1", "g7"])
        pick_point(page, "b1")
        expect(stones(page)).to_have_count(4)
        proxy.go_offline()
        answer(other, "f6")
        proxy.go_online()
        expect(listed(page)).to_have_text(["h8", "a1", "g7", "b1", "f6"])
        listed(page).nth(2).click()
        expect(stones(page)).to_have_count(3)
        expect(page.locator(".last")).to_have_attribute("data-point", "g7")


def test_a_late_watcher_gets_a_card_games_bids_and_plays(shared_server, open_page):
    page, watcher = open_page(DESKTOP), open_page(DESKTOP)
    seat_page_as_landlord(page, shared_server)
    page.locator("card-hand button").last.click()
    page.click("[data-play]")
    expect(page.locator("move-list .card")).to_have_count(1)
    watcher.goto(page.url)
    watcher.get_by_role("button", name="as a guest").click()
    expect(watcher.locator("move-list .card")).to_have_count(1)
    moves = listed(page).all_text_contents()
    assert moves[-2] == "Bid 3"
    assert set(moves[:-2]) <= {"No bid"}
    expect(listed(watcher)).to_have_text(moves)
