import pytest
from playwright.sync_api import expect

from tests.support.browser import DESKTOP, PHONE, button, open_table, pick_point, register

pytestmark = pytest.mark.slow


def test_offers_and_resigning_between_two_browsers(shared_server, open_page):
    host, friend = open_page(DESKTOP), open_page(PHONE)
    open_table(host, shared_server.url, "gomoku", clock="0 600 5")
    friend.goto(host.url)
    button(friend, "Join as a guest").tap()
    for page in (host, friend):
        button(page, "I am ready").click()
    expect(host.locator("turn-clock")).to_contain_text(":")
    pick_point(host, "h8")
    expect(friend.locator("stone-board .stone:not(.ghost)")).to_have_count(1)

    button(host, "Draw").click()
    button(friend, "Decline").tap()
    expect(host.locator(".toast")).to_have_text("Your opponent says no.")
    button(host, "Take back").click()
    button(friend, "Accept").tap()
    expect(friend.locator("stone-board .stone:not(.ghost)")).to_have_count(0)

    button(friend, "Resign").first.tap()
    friend.tap("#resigning [value=resign]")
    expect(host.locator("result-sheet")).to_contain_text("By resignation")
    for page in (host, friend):
        button(page, "Play again").click()
    expect(friend.locator(".seat[data-place=me]")).to_contain_text("Black")


def test_two_people_at_one_screen_play_a_swap2_opening(shared_server, open_page):
    page = open_page(PHONE)
    open_table(page, shared_server.url, "gomoku", "Tournament", "Two on this screen, for no points")
    for count, point in enumerate(["h8", "a1", "o15"]):
        expect(page.locator("stone-board .stone:not(.ghost)")).to_have_count(count)
        expect(page.locator(".status")).to_contain_text("a stone for")
        pick_point(page, point)
    button(page, "Take black").tap()
    expect(page.locator(".seat[data-place=top]")).to_contain_text("Second playerBlack")
    expect(page.locator(".status")).to_have_text("White to move")


def test_the_creator_locks_the_table_and_a_latecomer_is_told_why(shared_server, open_page):
    host, late = open_page(DESKTOP), open_page(PHONE)
    open_table(host, shared_server.url, "wuhu", company="Play the computer")
    host.click("[data-opens=invite]")
    host.get_by_label("Lock once play starts").click()
    host.keyboard.press("Escape")
    pick_point(host, "c3")
    expect(host.locator("stone-board .stone.white")).to_have_count(1)
    late.goto(host.url)
    expect(late.locator("main")).to_contain_text("is locked, and takes nobody new")
    expect(button(late, "Join as a guest")).to_have_count(0)
    register(late, shared_server.url, "latecomer")
    late.goto(host.url)
    expect(late.locator("#ended p")).to_have_text("This table is locked, and takes nobody new")
