import json
import re

import pytest
from playwright.sync_api import expect

from game.records.verifier import Legal, verify_record
from tests.support.browser import (
    DESKTOP,
    PHONE,
    PHONE_LANDSCAPE,
    assert_fits,
    button,
    cards_in_hand,
    open_table,
)
from tests.support.matches import play_moves, random_record

pytestmark = pytest.mark.slow


def open_record(page, url, record):
    page.goto(f"{url}/records/")
    page.fill("[name=text]", json.dumps(record))
    button(page, "Check the games").tap()
    with page.expect_popup() as opened:
        button(page, "Replay").tap()
    expect(opened.value.locator(".ply")).to_have_text(f"0/{len(record['moves'])}")
    return opened.value


@pytest.mark.parametrize("game", ["doudizhu", "gomoku"])
def test_a_record_fits_every_screen_and_gets_the_computers_move(shared_server, open_page, game):
    record, _scores = random_record(game, 3)
    page = open_record(open_page(PHONE), shared_server.url, record)
    page.get_by_role("slider").fill("5")
    button(page, "Next move").tap()
    button(page, "Best move?").tap()
    move = page.locator("[data-suggested]").get_attribute("data-suggested")
    assert isinstance(verify_record({**record, "moves": [*record["moves"][:6], move]}), Legal)
    for device in (PHONE_LANDSCAPE, DESKTOP, PHONE):
        page.set_viewport_size(device["viewport"])
        assert_fits(page)
    page.keyboard.press("End")
    expect(page.locator(".caption")).to_contain_text(re.compile("win|draw"))
    expect(button(page, "Take over")).to_be_disabled()


def test_a_match_is_replayed_by_a_stranger_with_its_link_and_played_on(shared_server, open_page):
    player, page = open_page(PHONE), open_page(DESKTOP)
    open_table(player, shared_server.url, "bigtwo", company="Play the computer", clock="0 0 0")
    button(player, "Auto-play").tap()
    link = player.get_by_role("link", name="Replay").get_attribute("href")
    record = shared_server.request(f"/api{link[:-1]}")[1]
    moves, ply = record["moves"], page.locator(".ply")

    def hands_after(count):
        return play_moves("bigtwo", ",".join(moves[:count]), record["setup"]).hands

    page.goto(shared_server.url + link)
    expect(page.locator(".open-hands .card")).to_have_count(39)
    page.keyboard.press("Space")
    expect(ply).to_have_text(f"2/{len(moves)}")
    for key in ("Home", *["ArrowRight"] * 6, "ArrowLeft"):
        page.keyboard.press(key)
    expect(button(page, "Play the moves")).to_have_attribute("aria-pressed", "false")
    page.wait_for_url("**/#5")
    page.reload()
    expect(ply).to_have_text(f"5/{len(moves)}")
    page.select_option("[name=viewpoint]", "2")
    expect(page.locator(".open-hands .card")).to_have_count(0)
    assert set(cards_in_hand(page)) == set(hands_after(5)[2])

    button(page, "Take over").click()
    button(page, "Play on").click()
    expect(page.locator(".bar")).to_contain_text("Practice")
    assert set(cards_in_hand(page)) == set(hands_after(5)[2])
    button(page, "Auto-play").click()
    expect(page.locator("[data-deal]")).to_contain_text("not checked")
    link = page.get_by_role("link", name="Replay").get_attribute("href")
    practice = shared_server.request(f"/api{link[:-1]}")[1]
    assert practice["moves"][:5] == moves[:5]
    assert verify_record(practice).scores
