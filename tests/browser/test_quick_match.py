"""Quick match, and the link back to a match in play."""

import pytest
from playwright.sync_api import expect

from tests.support.browser import (
    DESKTOP,
    PHONE,
    button,
)

pytestmark = pytest.mark.slow


@pytest.fixture
def server(start_server):
    return start_server(TEAHOUSE_COMPUTER_SECONDS="0.01")


@pytest.fixture
def start_search(server, open_page):
    """A function that opens a page and taps a game's Quick match."""

    def open_and_tap(game, device=PHONE):
        page = open_page(device, requests_may_fail=True)
        page.goto(server.url)
        page.locator(f"#{game}").get_by_text("Quick match").click()
        return page

    return open_and_tap


def set_hidden(page, hidden):
    page.evaluate(
        """(value) => {
          Object.defineProperty(document, "hidden", { value, configurable: true });
          document.dispatchEvent(new Event("visibilitychange"));
        }""",
        hidden,
    )


def expect_found(page, count):
    expect(page.get_by_role("status")).to_contain_text(f"Players found: {count} of")


def expect_one_match(pages):
    for page in pages:
        expect(page.locator("card-hand button").first).to_be_visible(timeout=60_000)
    assert len({page.url for page in pages}) == 1


def play_a_hand(pages):
    expect_one_match(pages)
    for page in pages:
        button(page, "Auto-play").click()
    for page in pages:
        expect(button(page, "Play again")).to_be_visible(timeout=60_000)


def test_the_search_survives_a_reload_back_sleep_and_a_lost_network(start_search):
    north, south = start_search("doudizhu"), start_search("doudizhu", DESKTOP)
    expect_found(north, 2)
    south.reload()
    expect_found(south, 2)
    south.go_back()
    expect_found(north, 1)
    south.go_forward()
    expect_found(north, 2)
    set_hidden(south, True)
    expect_found(north, 1)
    set_hidden(south, False)
    expect_found(north, 2)
    south.context.set_offline(True)
    expect(south.get_by_role("status")).to_contain_text("Reconnecting")
    expect_found(north, 1)
    east = start_search("doudizhu")
    expect_found(east, 2)
    south.context.set_offline(False)
    expect_one_match([north, south, east])
    north.go_back()
    north.get_by_text("Your match is still going on").click()
    expect_one_match([north, south, east])


def test_two_who_stay_are_joined_by_a_newcomer_and_an_idle_player_loses_the_seat(start_search):
    *staying, idler = pages = [start_search("doudizhu") for _ in range(3)]
    play_a_hand(pages)
    table = idler.url
    for page in staying:
        button(page, "Play again").click()
    expect(idler.get_by_text("keep your seat")).to_be_visible()
    expect(idler.get_by_text("You no longer have a seat here")).to_be_visible(timeout=30_000)
    expect(staying[0].locator(".searching")).to_be_visible()
    # A hidden page is not ready until it is shown again.
    set_hidden(staying[1], True)
    expect(button(staying[1], "Play again")).to_be_visible()
    set_hidden(staying[1], False)
    expect(staying[1].locator(".searching")).to_be_visible()
    newcomer = start_search("doudizhu")
    expect_one_match([*staying, newcomer])
    assert newcomer.url == table


def test_someone_alone_after_a_hand_is_moved_to_another_table_with_a_free_seat(start_search):
    first = [start_search("gomoku"), start_search("gomoku")]
    for page in first:
        expect(button(page, "Resign")).to_be_visible()
    second = [start_search("gomoku"), start_search("gomoku")]
    for stayer, leaver in (first, second):
        expect(button(leaver, "Resign")).to_be_visible()
        leaver.click("[data-leave]")
        leaver.click("#confirm-leave [value=leave]")
        button(stayer, "Play again").click()
    for page in (first[0], second[0]):
        expect(button(page, "Resign")).to_be_visible()
    assert first[0].url == second[0].url


def test_the_computer_is_offered_after_a_while_and_others_who_wait_play_too(start_search):
    pages = [start_search("bigtwo"), start_search("bigtwo", DESKTOP)]
    expect_found(pages[1], 2)
    pages[0].set_viewport_size({"width": 640, "height": 360})
    expect(button(pages[0], "Start with the computer")).to_be_in_viewport(ratio=1)
    button(pages[1], "Start with the computer").click()
    expect_one_match(pages)


def test_going_back_in_mid_hand_shows_a_link_to_the_match(server, open_page):
    page = open_page(PHONE)
    page.goto(server.url)
    page.evaluate("scrollTo(0, document.body.scrollHeight)")
    page.locator("#bigtwo").get_by_text("Play the computer").dispatch_event("click")
    expect_one_match([page])
    page.go_back()
    link = page.get_by_text("Your match is still going on")
    expect(link).to_be_in_viewport()
    # Browsers that keep the page in memory show it again with this event.
    with page.expect_navigation():
        page.evaluate("dispatchEvent(new PageTransitionEvent('pageshow', { persisted: true }))")
    link.click()
    expect_one_match([page])
