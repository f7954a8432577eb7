"""The page of a tournament's table."""

import pytest
from playwright.sync_api import expect

from tests.support.browser import (
    PHONE,
    assert_fits_every_size,
    button,
    find_axe_violations,
)
from tests.support.tournament_table import open_round_on, release_round_on

pytestmark = pytest.mark.slow


def sit(page, server, code, session):
    page.context.add_cookies([{"name": "sessionid", "value": session, "url": server.url}])
    page.goto(f"{server.url}/t/{code}")
    return page


def play_by_computer(page):
    """Turn auto-play on, and wait for the result."""
    button(page, "Auto-play").click()
    expect(page.locator("result-sheet")).to_be_visible(timeout=60_000)


def back_link(page):
    return page.get_by_role("link", name="Back to the tournament")


def test_a_board_game_from_the_countdown_to_the_way_back(start_server, open_page):
    server = start_server()
    (code,), logins = open_round_on(server, [["north", "south"]], game="gomoku", rated=False)
    north, south = (sit(open_page(PHONE), server, code, login) for login in logins.values())
    expect(north.locator(".top-bar")).to_contain_text("New Year Cup Round 2")
    expect(north.locator("waiting-room [role=timer]")).to_contain_text("1:")
    expect(north.locator("table-controls button")).to_have_text(["I am ready"])
    assert_fits_every_size(north)
    assert find_axe_violations(north) == []
    for page in north, south:
        button(page, "I am ready").click()
    expect(north.locator(".board-options button")).to_have_text(["Draw", "Resign"])
    expect(button(north, "Hint")).to_have_count(0)
    button(south, "Resign").click()
    south.locator("#confirm-resign [value=resign]").click()
    expect(north.locator("result-sheet")).to_contain_text("You won")
    expect(north.locator("table-controls button")).to_have_count(0)
    assert_fits_every_size(north)
    back_link(north).click()
    expect(north).to_have_url(f"{server.url}/deals/")


def test_a_player_who_comes_too_late_is_told_of_the_forfeit(start_server, open_page):
    server = start_server(TEAHOUSE_TOURNAMENT_START_SECONDS="0")
    (code,), logins = open_round_on(server, [["north", "south"]], game="wuhu")
    page = sit(open_page(PHONE), server, code, logins["north"])
    expect(page.locator("waiting-room")).to_contain_text("forfeit")
    expect(page.locator("waiting-room [role=timer]")).to_be_hidden()
    expect(back_link(page)).to_be_visible()


def test_a_deal_that_starts_by_itself_is_checked(start_server, open_page):
    server = start_server(TEAHOUSE_COMPUTER_SECONDS="0.02", TEAHOUSE_TOURNAMENT_PAUSE_SECONDS="4")
    (code,), logins = open_round_on(
        server, [["north", None]], 2, game="bigtwo", options={"players": 2}
    )
    page = sit(open_page(PHONE), server, code, logins["north"])
    button(page, "I am ready").click()
    play_by_computer(page)
    expect(page.locator(".top-bar")).to_contain_text("Deal 2 of 2")
    play_by_computer(page)
    expect(page.locator("result-sheet")).to_contain_text("✓ Deal checked")


def test_duplicate_is_checked_once_its_round_is_over(start_server, open_page):
    server = start_server(TEAHOUSE_COMPUTER_SECONDS="0.02", TEAHOUSE_TOURNAMENT_PAUSE_SECONDS="600")
    (code,), logins = open_round_on(server, [["north", None, None]], 2, True, game="doudizhu")
    page = sit(open_page(PHONE), server, code, logins["north"])
    button(page, "I am ready").click()
    play_by_computer(page)
    expect(page.locator(".top-bar")).to_contain_text("Deal 1 of 2")
    expect(page.locator("table-controls")).to_contain_text("Next deal in")
    assert_fits_every_size(page)
    button(page, "I am ready").click()
    play_by_computer(page)
    expect(page.locator(".result-links")).to_have_text("Replays open when the round ends.")
    assert find_axe_violations(page) == []
    release_round_on(server)
    expect(page.locator(".result-links")).to_contain_text("✓ Deal checked")
    expect(page.get_by_role("link", name="Replay")).to_be_visible()

    # An earlier deal is checked by the element that the event's pages use.
    page.evaluate("""async () => {
      const [{ finished }] = JSON.parse(localStorage["teahouse-deals"]);
      const { src } = document.querySelector("script[src$='table/page.js']");
      await import(new URL("../deals/duplicate_check.js", src));
      const check = document.createElement("deal-check");
      Object.assign(check.dataset, { game: "doudizhu", match: finished[0].id });
      document.body.append(check);
    }""")
    expect(page.locator("deal-check")).to_have_text("✓ Deal checked")

    # The same page must fail the round if it was promised another secret.
    page.evaluate("""() => {
      const [round] = JSON.parse(localStorage["teahouse-deals"]);
      localStorage["teahouse-deals"] = JSON.stringify([{ ...round, commitment: "0" }]);
    }""")
    page.reload()
    expect(page.locator(".result-links")).to_contain_text("FAILED: wrong secret")
