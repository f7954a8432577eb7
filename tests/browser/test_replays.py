import json
import re

import pytest
from playwright.sync_api import expect

from game.records.verifier import Legal, verify_record
from game.rules.cards import DECK
from tests.support.browser import (
    DESKTOP,
    PHONE,
    assert_fits,
    assert_fits_every_size,
    button,
    cards_in_hand,
    open_table,
    pick_point,
    stones,
    wait_for_turn,
)
from tests.support.matches import play_moves, random_record
from tests.support.touch import TouchInput

pytestmark = pytest.mark.slow


LOST_BY_FOUL = (
    "(;GM[1]SZ[15]PB[王小明]PW[West]RU[Renju]RE[W+]"
    ";B[fh];W[ao];B[gh];W[am];B[hg];W[ak];B[hf];W[ai];B[hh])"
)


def open_uploaded_game(page, url):
    page.goto(f"{url}/records/")
    file = {"name": "game.sgf", "mimeType": "text/plain", "buffer": LOST_BY_FOUL.encode("gbk")}
    page.set_input_files("[name=file]", file)
    button(page, "Check the games").click()
    expect(page.locator(".verdicts")).to_contain_text("West wins")
    with page.expect_popup() as opened:
        button(page, "Replay").click()
    expect(opened.value.locator(".ply")).to_have_text("0/9")
    return opened.value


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
    assert_fits_every_size(page)
    page.keyboard.press("End")
    expect(page.locator(".caption")).to_contain_text(re.compile("win|draw"))
    expect(button(page, "Take over")).to_be_disabled()


def test_a_match_is_replayed_by_a_stranger_with_its_link_and_played_on(shared_server, open_page):
    player, page = open_page(PHONE), open_page(DESKTOP)
    open_table(player, shared_server.url, "bigtwo", submit="Play the computer", clock="0 0 0")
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
    expect(page.locator(".top-bar")).to_contain_text("Practice")
    assert set(cards_in_hand(page)) == set(hands_after(5)[2])
    button(page, "Auto-play").click()
    expect(page.locator("[data-deal]")).to_contain_text("not checked")
    link = page.get_by_role("link", name="Replay").get_attribute("href")
    practice = shared_server.request(f"/api{link[:-1]}")[1]
    assert practice["moves"][:5] == moves[:5]
    assert verify_record(practice).scores


def test_an_upload_stays_at_its_move_through_a_reload_and_back(shared_server, open_page):
    page = open_uploaded_game(open_page(PHONE), shared_server.url)
    ply = page.locator(".ply")
    for _ in range(3):
        button(page, "Next move").tap()
    page.reload()
    expect(ply).to_have_text("3/9")
    expect(page.locator(".caption")).to_contain_text("王小明")
    page.get_by_role("link", name="Back to the lobby").tap()
    page.wait_for_url(f"{shared_server.url}/")
    page.go_back()
    expect(ply).to_have_text("3/9")
    page.keyboard.press("End")
    expect(page.locator(".caption")).to_have_text("West winsBy a forbidden stone")
    expect(page.locator(".total")).to_have_count(0)
    expect(button(page, "Take over")).to_be_disabled()
    assert_fits(page)


def test_quick_taps_and_a_long_drag_all_count(shared_server, open_page):
    address = open_uploaded_game(open_page(PHONE), shared_server.url).url
    touch = TouchInput(page := open_page(PHONE))
    page.goto(address)
    expect(page.locator(".ply")).to_have_text("0/9")
    point = touch.tap(button(page, "Next move"))
    for _ in range(4):
        touch.tap(point, after=0.18)
    expect(page.locator(".ply")).to_have_text("5/9")
    page.get_by_role("slider").evaluate(
        """(slider) => {
          for (let notch = 0; notch < 300; notch++) {
            slider.value = notch < 299 ? notch % 2 : 7;
            slider.dispatchEvent(new Event("input"));
          }
        }"""
    )
    page.wait_for_url(f"{address}#7")


def test_the_copied_link_opens_at_the_same_move(shared_server, open_page):
    player = open_page(DESKTOP, permissions=["clipboard-read"])
    open_table(player, shared_server.url, "bigtwo", submit="Play the computer", clock="0 0 0")
    button(player, "Auto-play").click()
    player.goto(shared_server.url + player.get_by_role("link", name="Replay").get_attribute("href"))
    expect(player.locator(".ply")).to_contain_text("0/")
    for _ in range(8):
        player.keyboard.press("ArrowRight")
    button(player, "Share").click()
    button(player, "Copy the link").click()
    friend = open_page(PHONE)
    friend.goto(player.evaluate("navigator.clipboard.readText()"))
    expect(friend.locator(".ply")).to_contain_text("8/")
    assert friend.url.endswith("/#8")


def test_a_replay_names_a_peasants_spring_and_shows_no_points_that_never_moved(
    shared_server, open_page
):
    plays = ["BJ", " ".join(rank + "s" for rank in "3456789TJQKA"), "2d 2c 2h 2s"]
    peasant = " ".join(plays)
    rest = [card for card in DECK if card not in peasant.split()]
    hands = [" ".join(rest[:17]), peasant, " ".join(rest[17:34])]
    setup = {"hands": hands, "kitty": " ".join(rest[34:]), "first": 0}
    moves = ["bid 3", "3d", plays[0], "pass", "pass", plays[1], "pass", "pass", plays[2]]
    record = {"game": "doudizhu", "setup": setup, "moves": moves}
    page = open_record(open_page(PHONE), shared_server.url, record)
    page.keyboard.press("End")
    expect(page.locator(".caption")).to_contain_text("reverse spring")
    expect(page.locator("table-seats")).not_to_contain_text("12")


def test_a_replay_opens_ready_to_step_from_the_readers_side(shared_server, open_page):
    page, north = open_page(PHONE), shared_server.create_guest()
    code = north.open_table(game="gomoku", turn_seconds=0, stake=20, options={"rule": "renju"})
    socket = north.join(code)
    page.goto(f"{shared_server.url}/t/{code}")
    button(page, "Join as a guest").tap()
    socket.send("ready")
    button(page, "I am ready").tap()
    socket.wait_for_state(lambda state: state["match"])
    socket.move("h8")
    wait_for_turn(page)
    pick_point(page, "c3")
    socket.wait_for_state(lambda state: state["match"]["ply"] == 2)
    socket.send("resign")
    state = socket.wait_for_state(lambda state: state["phase"] == "finished")
    name = state["seats"][1]["name"]

    page.goto(f"{shared_server.url}/matches/{socket.match['id']}/")
    expect(page.locator(".ply")).to_have_text("0/2")
    expect(page.locator(".seat[data-position=me]")).to_contain_text(name)
    expect(page.locator("replay-controls button:disabled")).to_have_count(0)
    expect(page.locator("h1")).to_have_text(f"Gomoku {name} wins")
    expect(page.locator(".table-terms")).to_have_text(re.compile(r"\d{4}-.*Renju.*Stake 20"))
    page.locator(".replay-panel move-list").get_by_role("button", name="h8").tap()
    expect(page.locator(".ply")).to_have_text("1/2")
    expect(stones(page)).to_have_count(1)
    button(page, "Next move").tap()
    expect(page.locator(".replay-panel [aria-current]")).to_contain_text("c3")
    assert_fits_every_size(page)


def test_four_open_hands_fit_every_screen_and_the_list_follows(shared_server, open_page):
    record, _scores = random_record("bigtwo", 3)
    page = open_record(open_page(PHONE), shared_server.url, record)
    moves = page.locator("move-list button")
    expect(moves).to_have_count(len(record["moves"]))
    moves.nth(3).tap()
    expect(page.locator(".ply")).to_contain_text("4/")
    assert_fits_every_size(page)
    page.keyboard.press("End")
    expect(moves.last).to_be_in_viewport()
