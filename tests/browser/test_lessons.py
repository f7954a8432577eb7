"""The lessons are played to their end on a phone, and lead to a match with a practice rating."""

import pytest
from playwright.sync_api import expect

from game.lessons import play_lesson
from tests.support.browser import PHONE, button, pick_point, wait_for_hinted_button

pytestmark = pytest.mark.slow


def test_a_lesson_at_cards_corrects_a_losing_move_and_keeps_its_place(shared_server, open_page):
    page = open_page(PHONE)
    page.goto(f"{shared_server.url}/learn/bigtwo/")
    progress, status = page.locator("progress"), page.locator(".lesson-panel p")
    expect(page.locator(".card-counter")).to_be_visible()
    for number, played in enumerate(play_lesson("bigtwo")[:-1], start=1):
        expect(progress).to_have_attribute("value", str(number))
        expect(page.locator(".trick")).not_to_contain_text("'s turn")
        if played.step.losing == ("8d",):
            page.locator("card-hand [data-card='8d']").tap()
            button(page, "Single 8").tap()
            expect(status).to_contain_text("That move loses")
            page.reload()
            expect(progress).to_have_attribute("value", str(number))
        if not played.step.moves.startswith("pass"):
            button(page, "Hint").tap()
        wait_for_hinted_button(page).tap()
    expect(status).to_contain_text("You have won")
    page.get_by_role("link", name="Solve puzzles").tap()
    expect(page.locator(".verdict")).to_be_visible()


def test_the_gomoku_lesson_leads_to_a_match_that_a_hint_leaves_unrated(shared_server, open_page):
    page = open_page(PHONE)
    page.goto(f"{shared_server.url}/learn/gomoku/")
    for number, played in enumerate(play_lesson("gomoku")[:-1], start=1):
        expect(page.locator("progress")).to_have_attribute("value", str(number))
        if moves := played.step.list_moves():
            pick_point(page, moves[0])
        else:
            button(page, "Go on").tap()
    button(page, "Play the computer").tap()
    button(page, "Hint").tap()
    expect(page.locator("stone-board .hint")).to_be_attached()
    button(page, "Resign").tap()
    page.locator("dialog[open] button").last.tap()
    expect(page.locator("result-sheet")).to_contain_text("Practice rating unchanged: a hint")
