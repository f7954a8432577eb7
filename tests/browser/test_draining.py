import os

import pytest
from playwright.sync_api import expect

from tests.support.browser import PHONE, cards_in_hand, seat_page_as_landlord


@pytest.mark.slow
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
