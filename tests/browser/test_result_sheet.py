"""The words of a result for each reader, the balance, and the evening's score."""

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.browser.test_table_page import join_as_guest, start_gomoku_against_socket
from tests.support.browser import DESKTOP, PHONE, assert_fits, button, find_axe_violations

pytestmark = pytest.mark.slow

_RECORD_SHARING = """
navigator.canShare = () => true;
navigator.share = async ({ files }) => { window.shared = files.map((file) => file.type); };"""


def win_again(page, other):
    other.wait_for_state(lambda state: state["phase"] == "finished")
    other.send("ready")
    button(page, "Play again").click()
    other.wait_for_state(lambda state: state["phase"] == "playing")
    other.send("resign")


def test_a_win_shows_the_new_balance_and_the_way_to_the_next_title(shared_server, open_page):
    page = open_page(PHONE)
    start_gomoku_against_socket(page, shared_server).send("resign")
    expect(page.locator("result-sheet[data-mood=won] h2")).to_have_text("You won")
    points = page.request.get(f"{shared_server.url}/api/me").json()["points"]
    expect(page.locator(".balance b")).to_have_text(str(points))
    expect(page.get_by_role("progressbar", name=f"{1500 - points} to Farmhand")).to_be_visible()
    expect(button(page, "Share the score")).to_have_count(0)
    assert_fits(page)
    assert find_axe_violations(page) == []


def test_a_loss_is_gentle_and_a_newcomer_in_the_losers_seat_has_not_lost(shared_server, open_page):
    loser, newcomer = open_page(DESKTOP), open_page(DESKTOP)
    other = start_gomoku_against_socket(loser, shared_server)
    winner = other.state["seats"][0]["name"]
    button(loser, "Resign").click()
    loser.click("#confirm-resign [value=resign]")
    expect(loser.locator("result-sheet h2")).to_have_text("Not this time")
    expect(loser.locator("result-sheet header")).to_contain_text(f"{winner} wins")
    button(loser, "Stand up").click()
    other.wait_for_state(lambda state: None in state["seats"])
    join_as_guest(newcomer, shared_server, loser.url[-6:])
    expect(button(newcomer, "Play again")).to_be_visible()
    expect(newcomer.locator("result-sheet h2")).to_have_text(f"{winner} wins")


def test_after_two_matches_the_score_is_a_picture_to_save_or_share(shared_server, open_page):
    page = open_page(DESKTOP)
    other = start_gomoku_against_socket(page, shared_server)
    other.send("resign")
    win_again(page, other)
    expect(page.locator("table-score .numeric")).to_have_text(["+20", "−20"])
    button(page, "Share the score").click()
    expect(page.get_by_role("img", name="Gomoku · 2 matches")).to_be_visible()
    expect(button(page, "Share")).to_have_count(0)
    with page.expect_download() as download:
        page.get_by_role("link", name="Save the picture").click()
    with Image.open(download.value.path()) as picture:
        colours = {colour for _, colour in picture.convert("RGB").getcolors(2**24)}
    gain, loss, seal = (0x1F, 0x6B, 0x45), (0xA9, 0x32, 0x24), (0xB5, 0x38, 0x2A)
    assert {gain, loss, seal} <= colours
    button(page, "Close").click()
    page.evaluate(_RECORD_SHARING + " null")
    button(page, "Share the score").click()
    button(page, "Share").click()
    assert page.evaluate("window.shared") == ["image/png"]
