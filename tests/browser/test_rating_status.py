"""A table says whether its match is rated, before it starts."""

import pytest
from playwright.sync_api import expect

from tests.support.browser import (
    DESKTOP,
    PHONE,
    assert_fits,
    button,
    open_table,
    register,
)

SMALL_PHONE = {**PHONE, "viewport": {"width": 320, "height": 568}}


@pytest.mark.slow
def test_the_table_says_who_makes_it_unrated_as_they_come_and_go(open_page, shared_server):
    member, guest = open_page(SMALL_PHONE), open_page(DESKTOP)
    register(member, shared_server.url, "rated-north")
    open_table(member, shared_server.url, "gomoku")
    status = member.locator("rating-status")
    expect(status).to_have_text("Rated, if all are registered")
    guest.goto(member.url)
    button(guest, "Join as a guest").click()
    for page in (member, guest):
        expect(page.locator("rating-status")).to_have_text("Not rated: a guest is playing")
        expect(page.locator("rating-status")).to_be_in_viewport(ratio=1)
        assert_fits(page)
    assert status.evaluate("(line) => line.scrollWidth <= line.clientWidth")
    guest.set_viewport_size({"width": 568, "height": 320})
    assert guest.locator(".top-bar").bounding_box()["height"] < 50
    button(guest, "Leave").click()
    expect(status).to_have_text("Rated, if all are registered")
