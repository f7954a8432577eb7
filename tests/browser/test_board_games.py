import re

import pytest
from playwright.sync_api import expect

from tests.support.browser import (
    DESKTOP,
    PHONE,
    assert_fits_every_size,
    button,
    open_table,
    pick_point,
    register,
    stones,
)

pytestmark = pytest.mark.slow

ONE_SCREEN = "Two on this screen, for no points"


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
    open_table(page, shared_server.url, "gomoku", "Tournament", ONE_SCREEN)
    for count, point in enumerate(["h8", "a1", "o15"]):
        expect(stones(page)).to_have_count(count)
        expect(page.locator(".status")).to_contain_text("a stone for")
        pick_point(page, point)
    button(page, "Take black").tap()
    expect(page.locator(".seat[data-position=top]")).to_contain_text("Second playerBlack")
    expect(page.locator(".status")).to_have_text(re.compile(r"^Guest\d+'s turn$"))


def test_each_side_at_one_screen_resigns_and_a_restart_clears_the_board(shared_server, open_page):
    page = open_page(PHONE)
    names = {"first_name": "阿婆", "second_name": "<b>Mei"}
    open_table(page, shared_server.url, "gomoku", submit=ONE_SCREEN, **names)
    expect(page.locator(".seat bdi")).to_have_text(["阿婆", "<b>Mei"])
    pick_point(page, "h8")
    expect(page.locator(".status")).to_have_text("<b>Mei's turn")
    assert_fits_every_size(page)
    button(page, "Restart").tap()
    page.tap("#confirm-restart [value=restart]")
    expect(stones(page)).to_have_count(0)
    expect(page.locator(".status")).to_have_text("阿婆's turn")

    button(page, "White resigns").tap()
    expect(page.locator("#confirm-resign p")).to_have_text("<b>Mei (White), give up this match?")
    button(page, "Play on").tap()
    pick_point(page, "h8")
    expect(stones(page)).to_have_count(1)
    button(page, "Black resigns").tap()
    page.tap("#confirm-resign [value=resign]")
    expect(page.locator("result-sheet h2")).to_have_text("<b>Mei wins")
    with page.context.expect_page() as replay:
        page.get_by_role("link", name="Replay").tap()
    expect(replay.value.locator(".replay .seat bdi")).to_have_text(["阿婆", "<b>Mei"])


def test_each_of_wuhu_qis_marks_has_its_own_shape_and_colour(shared_server, open_page):
    page = open_page(DESKTOP)
    # Black's step makes a square.
    setup = {"black": "a1 a2 b1 c2", "white": "e5 e4 d5 c5", "turn": "black"}
    record = {"format": 1, "game": "wuhu", "setup": setup, "moves": ["c2-b2", "xe5"]}
    page.goto(f"{shared_server.url}/records/")
    page.evaluate(
        """(record) => {
          const form = document.querySelector("main form");
          const field = Object.assign(document.createElement("input"), { name: "record" });
          field.value = JSON.stringify(record);
          form.append(field);
          form.action = "/replay/";
          form.submit();
        }""",
        record,
    )
    page.wait_for_selector("stone-board .stone")
    page.keyboard.press("End")
    board = page.locator("stone-board")
    expect(board.locator(".captured")).to_have_attribute("data-point", "e5")
    expect(board.locator(".trail")).to_have_attribute("data-point", "c2")
    expect(board.locator(".last")).to_have_attribute("data-point", "b2")
    looks = board.locator(".pattern, .trail, .last, .captured").evaluate_all(
        """(marks) => marks.map((mark) => {
          const { stroke, fill } = getComputedStyle(mark);
          return [mark.getAttribute("d") ?? mark.tagName, stroke === "none" ? fill : stroke];
        })"""
    )
    assert [len(set(aspect)) for aspect in zip(*looks, strict=True)] == [4, 4]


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
