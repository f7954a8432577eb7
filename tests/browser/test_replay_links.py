"""A replay's address and its link keep the game and the move."""

import pytest
from playwright.sync_api import expect

from game.rules.cards import DECK
from tests.browser.test_replays import open_record
from tests.support.browser import DESKTOP, PHONE, assert_fits, button, open_table
from tests.support.touch import TouchInput

pytestmark = pytest.mark.slow

LOST_BY_FOUL = (
    "(;GM[1]SZ[15]PB[王小明]PW[West]RU[Renju]RE[W+]"
    ";B[fh];W[ao];B[gh];W[am];B[hg];W[ak];B[hf];W[ai];B[hh])"
)


def upload(page, url):
    page.goto(f"{url}/records/")
    file = {"name": "game.sgf", "mimeType": "text/plain", "buffer": LOST_BY_FOUL.encode("gbk")}
    page.set_input_files("[name=file]", file)
    button(page, "Check the games").click()
    expect(page.locator(".verdicts")).to_contain_text("West wins")
    with page.expect_popup() as opened:
        button(page, "Replay").click()
    expect(opened.value.locator(".ply")).to_have_text("0/9")
    return opened.value


def test_an_upload_stays_at_its_move_through_a_reload_and_back(shared_server, open_page):
    page = upload(open_page(PHONE), shared_server.url)
    ply = page.locator(".ply")
    for _ in range(3):
        button(page, "Next move").tap()
    page.reload()
    expect(ply).to_have_text("3/9")
    expect(page.locator(".caption")).to_contain_text("王小明")
    page.get_by_role("link", name="Back to the lobby").tap()
    page.wait_for_url(f"{shared_server.url}/")
    page.go_back()
    expect(ply).to_have_text("3/9")
    page.keyboard.press("End")
    expect(page.locator(".caption")).to_have_text("West winsBy a forbidden stone")
    expect(page.locator(".total")).to_have_count(0)
    expect(button(page, "Take over")).to_be_disabled()
    assert_fits(page)


def test_quick_taps_and_a_long_drag_all_count(shared_server, open_page):
    address = upload(open_page(PHONE), shared_server.url).url
    touch = TouchInput(page := open_page(PHONE))
    page.goto(address)
    expect(page.locator(".ply")).to_have_text("0/9")
    point = touch.tap(button(page, "Next move"))
    for _ in range(4):
        touch.tap(point, after=0.18)
    expect(page.locator(".ply")).to_have_text("5/9")
    page.get_by_role("slider").evaluate(
        """(slider) => {
          for (let notch = 0; notch < 300; notch++) {
            slider.value = notch < 299 ? notch % 2 : 7;
            slider.dispatchEvent(new Event("input"));
          }
        }"""
    )
    page.wait_for_url(f"{address}#7")


def test_the_copied_link_opens_at_the_same_move(shared_server, open_page):
    player = open_page(DESKTOP, permissions=["clipboard-read"])
    open_table(player, shared_server.url, "bigtwo", company="Play the computer", clock="0 0 0")
    button(player, "Auto-play").click()
    player.goto(shared_server.url + player.get_by_role("link", name="Replay").get_attribute("href"))
    expect(player.locator(".ply")).to_contain_text("0/")
    for _ in range(8):
        player.keyboard.press("ArrowRight")
    button(player, "Share").click()
    button(player, "Copy the link").click()
    friend = open_page(PHONE)
    friend.goto(player.evaluate("navigator.clipboard.readText()"))
    expect(friend.locator(".ply")).to_contain_text("8/")
    assert friend.url.endswith("/#8")


def test_a_replay_names_a_peasants_spring_and_shows_no_points_that_never_moved(
    shared_server, open_page
):
    plays = ["BJ", " ".join(rank + "s" for rank in "3456789TJQKA"), "2d 2c 2h 2s"]
    peasant = " ".join(plays)
    rest = [card for card in DECK if card not in peasant.split()]
    hands = [" ".join(rest[:17]), peasant, " ".join(rest[17:34])]
    setup = {"hands": hands, "kitty": " ".join(rest[34:]), "first": 0}
    moves = ["bid 3", "3d", plays[0], "pass", "pass", plays[1], "pass", "pass", plays[2]]
    record = {"game": "doudizhu", "setup": setup, "moves": moves}
    page = open_record(open_page(PHONE), shared_server.url, record)
    page.keyboard.press("End")
    expect(page.locator(".caption")).to_contain_text("reverse spring")
    expect(page.locator("table-seats")).not_to_contain_text("12")
