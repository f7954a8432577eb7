import pytest
from playwright.sync_api import expect

from tests.support.browser import PHONE, assert_fits, take_turn
from tests.support.services import wait_until


@pytest.mark.slow
def test_the_seat_says_when_hard_is_not_what_plays(shared_server, open_page):
    """The tests' servers run no engines."""
    page = open_page(PHONE)
    page.goto(shared_server.url)
    page.get_by_role("radio", name="Hard").check()
    page.locator("#gomoku .primary").tap()
    expect(page.locator("stone-board")).to_be_visible()
    wait_until(lambda: take_turn(page))
    expect(page.locator(".seat", has_text="Basic play")).to_have_count(1)
    assert_fits(page)
