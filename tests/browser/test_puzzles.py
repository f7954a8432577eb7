import pytest
from playwright.sync_api import expect

from accounts.site_time import site_date
from game.rules import GAMES
from review.puzzles.catalogue import get_daily_puzzle, get_puzzles
from tests.support.browser import (
    DESKTOP,
    PHONE,
    assert_fits_every_size,
    button,
    find_axe_violations,
    pick_point,
    press,
)
from tests.support.puzzles import find_wrong_move, list_right_moves

pytestmark = pytest.mark.slow


def wait_for_replies(page):
    expect(page.locator("table-page[data-busy]")).to_have_count(0)


def play(page, move):
    """Make a move on the board or from the hand, and wait for the replies."""
    with page.expect_response("**/moves"):
        if move == "pass":
            press(page, page.locator("[data-move=pass]"))
        elif page.locator("stone-board").count():
            for point in move.removeprefix("x").split("-"):
                pick_point(page, point)
        else:
            for card in move.split():
                page.locator(f"card-hand [data-card='{card}']").click(position={"x": 8, "y": 20})
            press(page, page.locator("[data-play]"))
    wait_for_replies(page)


def find_short_puzzle(game):
    return min(get_puzzles(game).values(), key=lambda puzzle: len(puzzle.positions))


def test_a_visitor_solves_the_daily_puzzle_on_a_phone_and_keeps_the_streak(
    open_page, shared_server
):
    page = open_page(PHONE)
    page.goto(shared_server.url)
    press(page, page.get_by_role("link", name="Solve it"))
    expect(page.locator(".seat").first).to_be_visible()
    first, *rest = list_right_moves(get_daily_puzzle(site_date()))
    play(page, first)
    page.reload()
    expect(page.locator(".verdict")).to_contain_text("That keeps the win.")
    for move in rest:
        play(page, move)
    expect(page.locator(".verdict")).to_contain_text("Solved!")
    press(page, button(page, "Get a rating"))
    expect(page.locator(".table-terms")).to_contain_text("Your rating 1200")
    press(page, page.get_by_role("link", name="Puzzles"))
    expect(page.locator(".daily-puzzle")).to_contain_text("Solved today · 1 day in a row")
    assert find_axe_violations(page) == []


@pytest.mark.parametrize("game", GAMES)
def test_a_wrong_move_is_answered_and_taken_back(open_page, shared_server, game):
    page, puzzle = open_page(PHONE), find_short_puzzle(game)
    page.goto(f"{shared_server.url}/puzzles/{game}/{puzzle.id}/")
    expect(page.locator(".seat").first).to_be_visible()
    assert_fits_every_size(page)
    play(page, find_wrong_move(puzzle))
    expect(page.locator(".verdict")).to_contain_text("That lets the win go.")
    press(page, button(page, "Try again"))
    for move in list_right_moves(puzzle):
        play(page, move)
    expect(page.locator(".verdict")).to_contain_text("Solved! Only a first attempt is rated.")
    assert find_axe_violations(page) == []


def test_a_hint_lifts_the_cards_and_the_solution_plays_on_from_there(open_page, shared_server):
    page, puzzle = open_page(DESKTOP), find_short_puzzle("doudizhu")
    page.goto(f"{shared_server.url}/puzzles/")
    button(page, "Get a rating").click()
    page.goto(f"{shared_server.url}/puzzles/doudizhu/{puzzle.id}/")
    expect(page.locator(".table-terms")).to_contain_text("Your rating 1200")
    button(page, "Hint").click()
    expect(page.locator(".table-terms")).to_contain_text("(−")
    page.locator(".play-area .primary").first.click()
    expect(page.locator(".verdict")).to_contain_text("That keeps the win.")
    button(page, "Solution").click()
    expect(page.locator("table-page[data-over]:not([data-busy])")).to_be_attached()
    button(page, "Share").click()
    expect(page.get_by_label("Link to this puzzle")).to_have_value(page.url)
