"""The deal check raises no false alarm over a second device, and still catches a cheat."""

import json

import pytest
from playwright.sync_api import expect

from tests.support.browser import DESKTOP, button, open_table

pytestmark = pytest.mark.slow

UNCHECKED = "Deal not checked: ready elsewhere?"


def outcome(page):
    return page.locator("result-sheet [data-deal]")


def ready_with_a_seat_to_fill(page, shared_server):
    open_table(page, shared_server.url, "bigtwo", option_players="2")
    button(page, "I am ready").click()
    expect(button(page, "Cancel ready")).to_be_visible()


def second_device(page, open_page):
    other = open_page(DESKTOP)
    other.context.add_cookies(page.context.cookies())
    return other


def play_out(page):
    button(page, "Add a computer").click()
    button(page, "Auto-play").click()


def test_getting_ready_again_elsewhere_while_this_page_is_away(shared_server, open_page):
    page = open_page(DESKTOP)
    ready_with_a_seat_to_fill(page, shared_server)
    table, other = page.url, second_device(page, open_page)
    page.goto(f"{shared_server.url}/deals/")
    other.goto(table)
    button(other, "Cancel ready").click()
    button(other, "I am ready").click()
    button(other, "Add a computer").click()
    expect(other.locator("card-hand")).to_be_visible()
    page.goto(table)
    button(page, "Auto-play").click()
    expect(outcome(page)).to_have_text(UNCHECKED)
    expect(outcome(other)).to_have_text("✓ Deal checked")


def test_getting_ready_again_elsewhere_while_this_page_looks_on(shared_server, open_page):
    page = open_page(DESKTOP)
    ready_with_a_seat_to_fill(page, shared_server)
    other = second_device(page, open_page)
    other.goto(f"{page.url}#start")
    play_out(other)
    expect(outcome(page)).to_have_text(UNCHECKED)


def test_a_server_that_deals_with_another_nonce_than_the_only_devices_fails(
    shared_server, open_page
):
    page = open_page(DESKTOP)

    def swap_the_nonce(browser_side):
        server_side = browser_side.connect_to_server()

        def pass_on(text):
            command = json.loads(text)
            server_side.send(json.dumps({**command, "nonce": "x"}) if "nonce" in command else text)

        browser_side.on_message(pass_on)

    page.route_web_socket("**/ws/tables/*", swap_the_nonce)
    ready_with_a_seat_to_fill(page, shared_server)
    play_out(page)
    expect(outcome(page)).to_have_text("Deal check FAILED: wrong number")
