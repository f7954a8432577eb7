import pytest
from playwright.sync_api import expect

from tests.support.browser import (
    DESKTOP,
    PHONE,
    button,
    open_table,
    pick_point,
    register,
    stones,
)

pytestmark = pytest.mark.slow


def test_offers_and_resigning_between_two_browsers(shared_server, open_page):
    creator, friend = open_page(DESKTOP), open_page(PHONE)
    open_table(creator, shared_server.url, "gomoku", clock="0 600 5")
    friend.goto(creator.url)
    button(friend, "Join as a guest").tap()
    for page in (creator, friend):
        button(page, "I am ready").click()
    expect(creator.locator("turn-clock")).to_contain_text(":")
    pick_point(creator, "h8")
    expect(stones(friend)).to_have_count(1)

    button(creator, "Draw").click()
    button(friend, "Decline").tap()
    expect(creator.locator(".toast")).to_have_text("Your opponent says no.")
    button(creator, "Take back").click()
    button(friend, "Accept").tap()
    expect(stones(friend)).to_have_count(0)

    button(friend, "Resign").first.tap()
    friend.tap("#confirm-resign [value=resign]")
    expect(creator.locator("result-sheet")).to_contain_text("By resignation")
    for page in (creator, friend):
        button(page, "Play again").click()
    expect(friend.locator(".seat[data-position=me]")).to_contain_text("Black")


def test_two_people_at_one_screen_play_a_swap2_opening(shared_server, open_page):
    page = open_page(PHONE)
    open_table(page, shared_server.url, "gomoku", "Tournament", "Two on this screen, for no points")
    for count, point in enumerate(["h8", "a1", "o15"]):
        expect(stones(page)).to_have_count(count)
        expect(page.locator(".status")).to_contain_text("a stone for")
        pick_point(page, point)
    button(page, "Take black").tap()
    expect(page.locator(".seat[data-position=top]")).to_contain_text("Second playerBlack")
    expect(page.locator(".status")).to_have_text("White to move")


def test_the_creator_locks_the_table_and_a_latecomer_is_told_why(shared_server, open_page):
    creator, late = open_page(DESKTOP), open_page(PHONE)
    open_table(creator, shared_server.url, "wuhu", submit="Play the computer")
    creator.click("[data-opens=invite]")
    creator.get_by_label("Lock once play starts").click()
    creator.keyboard.press("Escape")
    pick_point(creator, "c3")
    expect(creator.locator("stone-board .stone.white")).to_have_count(1)
    late.goto(creator.url)
    expect(late.locator("main")).to_contain_text("is locked, and takes nobody new")
    expect(button(late, "Join as a guest")).to_have_count(0)
    register(late, shared_server.url, "latecomer")
    late.goto(creator.url)
    expect(late.locator("#disconnected p")).to_have_text(
        "This table is locked, and takes nobody new"
    )
