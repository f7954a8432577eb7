"""Between matches, a phone whose network goes silently or is slow."""

import pytest
from playwright.sync_api import expect

from tests.support.browser import PHONE, button, launch_chromium, new_page
from tests.support.tcp_proxy import TcpProxy

pytestmark = pytest.mark.slow


@pytest.fixture
def network(shared_server):
    with TcpProxy(shared_server) as network:
        yield network


@pytest.fixture
def open_phone():
    """Requests may fail here, so only errors in scripts fail a test."""
    errors = []
    with launch_chromium() as browser:

        def open_one(url):
            page = new_page(browser, PHONE, locale="en-GB")
            page.on("pageerror", errors.append)
            page.goto(url)
            return page

        yield open_one
    assert errors == []


def seek(page):
    page.locator("#gomoku").get_by_text("Quick match").tap()
    return page


def expect_one_match(*pages):
    for page in pages:
        expect(button(page, "Resign")).to_be_visible(timeout=60_000)
    assert len({page.url.rsplit("/", 1)[1] for page in pages}) == 1


def test_no_match_starts_with_a_phone_that_only_seems_to_be_online(
    shared_server, network, open_phone
):
    guest = shared_server.create_guest()
    code = guest.open_table(game="gomoku")
    other, page = guest.join(code), open_phone(f"{network.url}/t/{code}")
    button(page, "Join as a guest").tap()
    button(page, "I am ready").tap()
    expect(button(page, "Cancel ready")).to_be_visible()
    network.go_offline()
    other.send("ready")
    other.wait_until_idle()
    assert other.state["seats"][1]["online"]
    assert (other.state["phase"], other.state["waiting_for"]) == ("waiting", [1])
    network.restore()
    expect_one_match(page)


def test_a_seeker_whose_seat_is_given_away_meanwhile_finds_another(
    shared_server, network, open_phone
):
    phone, stayer = seek(open_phone(network.url)), seek(open_phone(shared_server.url))
    expect_one_match(phone, stayer)
    button(stayer, "Resign").tap()
    stayer.locator("#resigning").get_by_role("button", name="Resign").tap()
    button(phone, "Play again").tap()
    expect(button(phone, "Cancel ready")).to_be_visible()
    network.go_offline()
    button(stayer, "Play again").tap()
    expect(stayer.locator(".seeking")).to_be_visible(timeout=40_000)
    expect_one_match(stayer, seek(open_phone(shared_server.url)))
    network.restore()
    expect_one_match(phone, seek(open_phone(shared_server.url)))


def test_a_page_that_loads_after_its_seat_was_freed_still_plays(shared_server, open_phone):
    slow, held = open_phone(shared_server.url), []
    slow.route("**/t/*", lambda route: held.append(route), times=1)
    seek(slow)
    other = seek(open_phone(shared_server.url))
    expect(other.locator(".seeking")).to_be_visible(timeout=40_000)
    held[0].continue_()
    expect_one_match(slow, other)
