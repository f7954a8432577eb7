import json

import pytest
from playwright.sync_api import expect

from game.rules.doudizhu.combinations import generate_plays
from game.rules.doudizhu.moves import Cards
from game.rules.doudizhu.ranks import get_ranks, pick_cards
from review.analysis.card_choice import list_cards
from tests.support.browser import (
    DESKTOP,
    PHONE,
    assert_fits,
    assert_fits_every_size,
    button,
    find_axe_violations,
    pick_point,
    seat_page_as_landlord,
    stones,
)
from tests.support.reviews import LEFT_A_THREE

pytestmark = pytest.mark.slow

REVIEW_TIMEOUT = 600_000
"""A review runs at the lowest priority, so other tests can hold it up."""


def upload_for_review(page, url, record):
    page.goto(f"{url}/records/")
    page.fill("[name=text]", json.dumps(record))
    button(page, "Check the games").click()
    with page.expect_popup() as opened:
        button(page, "Review").click()
    return opened.value


def lose_as_landlord(page, sockets):
    """Lead single cards and otherwise pass, while the first peasant plays all that it can."""
    sockets[0].wait_for_state(lambda state: state["match"]["view"]["stage"] == "playing")
    while (match := sockets[0].match)["scores"] is None:
        view = match["view"]
        if match["turn"] == 0:
            lead = Cards(tuple(view["lead"]["cards"])).as_play() if view["lead"] else None
            plays = generate_plays(get_ranks(view["hand"]), lead)
            longest = max((play.ranks for play in plays), key=len, default=())
            sockets[0].move(" ".join(pick_cards(view["hand"], longest)) or "pass")
        elif match["turn"] == 1:
            sockets[1].move("pass")
        elif view["lead"]:
            page.locator("[data-move=pass]:enabled").tap()
        else:
            page.locator("card-hand button").last.tap()
            page.locator("[data-play]:enabled").tap()
        for socket in sockets:
            socket.wait_for_state(lambda state: state["match"]["ply"] > match["ply"])


def test_an_uploaded_blunder_is_explained_drawn_and_tried_again(engines, start_server, open_page):
    server = start_server(TEAHOUSE_SEARCH="on")
    page = upload_for_review(open_page(PHONE), server.url, LEFT_A_THREE)
    expect(page.get_by_role("progressbar")).to_be_visible()
    page.locator(".seat-summary").nth(1).tap(timeout=REVIEW_TIMEOUT)
    assert find_axe_violations(page) == []
    page.get_by_role("button", name="Left an open three").tap()
    expect(page.locator(".verdict")).to_contain_text("Blunder")
    expect(stones(page)).to_have_count(6)
    assert page.locator(".review-marks .better").get_attribute("data-point") in ("h7", "h11")
    assert_fits_every_size(page)
    page.keyboard.press("ArrowLeft")
    expect(page.locator(".review-marks .better")).to_have_count(0)
    page.reload()
    expect(stones(page)).to_have_count(5)

    button(page, "Summary").tap()
    expect(page.locator(".seat-summary").nth(1)).to_have_attribute("aria-pressed", "true")
    page.get_by_role("link", name="Try again").tap()
    expect(page.locator(".retry-panel")).to_contain_text("Improve on")
    while "a1" not in page.locator(".retry-panel p").inner_text():
        button(page, "Show the answer").tap()
        button(page, "Next mistake").tap()
    pick_point(page, "a1")
    expect(page.locator(".retry-panel")).to_contain_text("That is the move that was played")
    better = page.evaluate(
        "JSON.parse(document.querySelector('#review').textContent).moves[5].best"
    )
    pick_point(page, better)
    expect(page.locator(".retry-panel")).to_contain_text("That is better. In the match: left an")
    expect(stones(page)).to_have_count(6)
    assert find_axe_violations(page) == []


def test_a_hand_lost_on_a_phone_is_reviewed_from_the_result_sheet(engines, start_server, open_page):
    server = start_server(TEAHOUSE_SEARCH="on")
    table = open_page(PHONE)
    sockets = seat_page_as_landlord(table, server)
    table.locator("[name=automatic_moves]").evaluate("(box) => box.checked && box.click()")
    lose_as_landlord(table, sockets)
    with table.expect_popup() as opened:
        table.get_by_role("link", name="Review").tap()
    page = opened.value
    expect(page.locator("review-summary")).to_contain_text("best play", timeout=REVIEW_TIMEOUT)
    expect(page.locator(".seat-summary").nth(2)).to_have_attribute("aria-pressed", "true")
    moves = server.request(page.locator("review-summary").get_attribute("data-api"))[1]["moves"]
    marked = [move for move in moves if move["mark"] and move["seat"] == 2]
    button(page, "Step through the match").tap()
    button(page, "Next mistake").tap()
    expect(page.locator(".move-pair .better")).to_be_visible()
    expect(page.locator("[data-better]")).to_have_count(len(list_cards(marked[0]["best"])))
    assert_fits_every_size(page)

    button(page, "Summary").tap()
    page.get_by_role("link", name=f"Try again ({len(marked)})").tap()
    assert_fits(page)
    for card in list_cards(marked[0]["best"]):
        page.locator(f"[data-card='{card}']").tap(position={"x": 8, "y": 20})
    page.locator(f"[data-move='{marked[0]['best']}'], [data-play]:enabled").first.tap()
    expect(page.locator(".retry-panel")).to_contain_text("That is better")
    for _ in marked[1:3]:
        button(page, "Next mistake").tap()
        assert_fits(page)
        button(page, "Show the answer").tap()


def test_a_site_without_engines_says_that_it_cannot_review(shared_server, open_page):
    page = upload_for_review(
        open_page(DESKTOP, requests_may_fail=True), shared_server.url, LEFT_A_THREE
    )
    expect(page.locator("main")).to_contain_text("This site cannot review matches")
