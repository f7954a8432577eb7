import pytest
from playwright.sync_api import expect

from tests.support.browser import (
    PHONE,
    assert_fits,
    button,
    open_table,
    take_turn,
)
from tests.support.services import wait_until

pytestmark = pytest.mark.slow


def test_the_home_page_seats_the_level_chosen_and_remembers_it(shared_server, open_page):
    page, states = open_page(PHONE), []
    page.on("websocket", lambda socket: socket.on("framereceived", lambda f: states.append(f)))
    page.goto(shared_server.url)
    choices = page.locator("#gomoku .saved-choices")
    expect(choices).to_contain_text("Normal")
    tables = set()
    for name in ("Hard", "Easy"):
        choices.tap()
        page.get_by_role("radio", name=name).check()
        button(page, "Play the computer").tap()
        expect(page.locator("stone-board")).to_be_visible()
        assert f'"level":"{name.lower()}"' in states[-1]
        tables.add(page.url.partition("#")[0])
        page.goto(shared_server.url)
        expect(choices).to_contain_text(name)
    assert len(tables) == 2


def test_the_creator_adds_computers_of_different_levels(shared_server, open_page):
    page = open_page(PHONE)
    open_table(page, shared_server.url, "bigtwo")
    for name in ("Easy", "Hard"):
        page.get_by_label("The computer's level").select_option(label=name)
        button(page, "Add a computer").tap()
        expect(page.locator(".seat", has_text=name)).to_have_count(1)
    assert_fits(page)


def test_without_an_engine_a_hard_computer_is_labelled_basic(shared_server, open_page):
    page = open_page(PHONE)
    open_table(page, shared_server.url, "gomoku", submit="Play the computer", level="hard")
    expect(page.locator("stone-board")).to_be_visible()
    wait_until(lambda: take_turn(page))
    expect(page.locator(".seat", has_text="Basic play")).to_have_count(1)
    assert_fits(page)
