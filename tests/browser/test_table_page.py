"""What the table page shows, and that it fits the screen."""

import json

import pytest
from django.templatetags.static import static
from playwright.sync_api import expect

from tests.support.browser import (
    DESKTOP,
    PHONE,
    PHONE_LANDSCAPE,
    assert_fits,
    button,
    open_table,
    pick_point,
    press,
    seat_page_as_landlord,
    stones,
    wait_for_turn,
)

pytestmark = pytest.mark.slow

TELEVISION = {"viewport": {"width": 960, "height": 540}}
SMALL_SCREENS = [(320, 568), (360, 640), (640, 360)]


def rewrite_frames(page, change):
    """Pass each frame through `change`, to set up what a real deal would bring only by luck."""

    def relay(browser_side):
        def forward(text):
            frame = json.loads(text)
            change(frame)
            browser_side.send(json.dumps(frame))

        browser_side.connect_to_server().on_message(forward)

    page.route_web_socket("**/ws/tables/*", relay)


def join_as_guest(page, shared_server, code, query=""):
    page.goto(f"{shared_server.url}/t/{code}{query}")
    press(page, button(page, "Join as a guest"))
    expect(page.locator(".seat").first).to_be_visible()


def start_gomoku_against_socket(page, shared_server, **terms):
    guest = shared_server.create_guest()
    code = guest.open_table(game="gomoku", **terms)
    other = guest.join(code)
    join_as_guest(page, shared_server, code)
    other.send("ready")
    press(page, button(page, "I am ready"))
    other.wait_for_state(lambda state: state["match"])
    other.move("h8")
    wait_for_turn(page)
    return other


def test_a_small_television_shows_the_code_in_play_until_the_table_is_locked(
    shared_server, open_page
):
    page, guests = (
        open_page(TELEVISION),
        [shared_server.create_guest(), shared_server.create_guest()],
    )
    code = guests[0].open_table(game="gomoku")
    sockets = [guest.join(code) for guest in guests]
    join_as_guest(page, shared_server, code, "?watch=1")
    for socket in sockets:
        socket.send("ready")
    expect(page.locator("stone-board")).to_be_visible()
    expect(page.locator(".qr-poster img")).to_be_in_viewport(ratio=1)
    expect(page.locator(".qr-poster .code")).to_be_in_viewport(ratio=1)
    assert_fits(page)
    sockets[0].send("configure", locked=True)
    expect(page.get_by_role("img", name="Locked")).to_be_visible()
    expect(page.locator(".qr-poster img")).to_be_hidden()
    assert (
        page.locator(".qr-poster").inner_text().split("\n")[-2].startswith("This table is locked")
    )


def test_the_clock_runs_on_through_a_redraw_and_stops_while_the_server_is_down(
    start_server, open_page
):
    page, server = open_page(DESKTOP), start_server()
    page.clock.install()
    start_gomoku_against_socket(page, server, turn_seconds=90)
    clock = page.locator("turn-clock")
    page.clock.run_for(3000)
    page.click("[data-opens=preferences]")
    page.get_by_label("Move numbers").check()
    assert int(clock.inner_text()) <= 87
    server.kill()
    expect(page.locator(".banner")).to_have_text("Reconnecting…")
    shown = clock.inner_text()
    page.clock.run_for(5000)
    assert clock.inner_text() == shown


def test_without_a_stake_nothing_looks_like_points(shared_server, open_page):
    page = open_page(PHONE)
    start_gomoku_against_socket(page, shared_server, stake=0).send("resign")
    expect(page.locator(".result-row .numeric")).to_have_text(["Lost", "Won"])
    expect(page.locator(".total")).to_have_text(["1 behind", "1 ahead"])


def test_a_draw_offer_and_a_take_back_are_answered_in_turn(shared_server, open_page):
    page = open_page(PHONE)
    other = start_gomoku_against_socket(page, shared_server)
    for what in ("draw", "takeback"):
        other.send("offer", what=what)
    other.wait_until_idle()
    expect(page.locator(".status")).to_contain_text("offers a draw")
    button(page, "Decline").tap()
    expect(page.locator(".status")).to_contain_text("asks to take back")
    button(page, "Accept").tap()
    expect(stones(page)).to_have_count(0)


def test_the_table_names_whom_it_waits_for_and_removing_them_is_confirmed(shared_server, open_page):
    page, idler = open_page(PHONE), shared_server.create_guest()
    open_table(page, shared_server.url, "gomoku")
    socket = idler.join(page.url.rsplit("/", 1)[1])
    button(page, "I am ready").tap()
    expect(page.locator(".waiting-for")).to_have_text(f"Waiting for {idler.name}")
    expect(page.locator(".seat[data-position=top]")).to_contain_text("Not ready")
    assert_fits(page)
    button(page, f"Remove {idler.name}").tap()
    button(page, "Let them stay").tap()
    socket.wait_until_idle()
    assert socket.state["seat"] == 1
    button(page, f"Remove {idler.name}").tap()
    button(page, "Take the seat away").tap()
    socket.wait_for_state(lambda state: state["seat"] is None)


def test_leaving_computers_is_said_to_cost_no_penalty(shared_server, open_page):
    page = open_page(DESKTOP)
    open_table(page, shared_server.url, "bigtwo", submit="Play the computer")
    expect(page.locator("card-hand")).to_be_visible()
    page.click("[data-leave]")
    expect(page.locator("#confirm-leave p:visible")).to_contain_text("There is no penalty")


def test_a_hint_to_pass_selects_nothing_and_the_next_hint_does(shared_server, open_page):
    page, hand = open_page(PHONE), []

    def hint_at_passing(frame):
        if frame["type"] == "hint":
            frame["moves"] = ["pass", hand[-1]]
        elif frame["type"] == "state" and frame["match"] and frame["match"]["view"]["can_play"]:
            frame["match"]["view"]["calls"] = ["pass"]
            hand[:] = frame["match"]["view"]["hand"]

    rewrite_frames(page, hint_at_passing)
    seat_page_as_landlord(page, shared_server)
    selected = page.locator("card-hand [aria-pressed=true]")
    button(page, "Hint").tap()
    expect(page.locator(".advice")).to_have_text("Hint: Pass")
    expect(selected).to_have_count(0)
    assert_fits(page)
    button(page, "Hint").tap()
    expect(selected).to_have_count(1)
    expect(page.locator(".advice")).to_be_hidden()


@pytest.mark.parametrize(
    ("counts", "name"), [([0, 17, 17], "spring"), ([19, 0, 17], "reverse spring")]
)
def test_a_spring_is_named_for_the_side_that_made_it(shared_server, open_page, counts, name):
    page = open_page(DESKTOP)
    page.goto(shared_server.url)
    view = {"landlord": 0, "counts": counts, "spring": True, "bid": 1, "unit": 2}
    explained = page.evaluate(
        """async ([module, view]) => {
          const { game } = await import(module);
          return game.explain({ view }, 0);
        }""",
        [static("js/games/doudizhu/game.js"), {**view, "bombs": 0, "rockets": 0, "factors": []}],
    )
    assert explained.endswith(f"× {name} 2")


@pytest.mark.parametrize("device", [PHONE, PHONE_LANDSCAPE], ids=["portrait", "landscape"])
def test_open_chat_covers_no_seat_card_or_message(shared_server, open_page, device):
    page = open_page(device)
    other, _ = seat_page_as_landlord(page, shared_server)
    other.send("chat", text="hello")
    page.tap("[data-chat]")
    page.locator("table-chat .sender").tap()
    button(page, "Report this line").tap()
    expect(page.locator(".toast")).to_have_text("Thank you. An admin will look at it.")
    chat, felt = (page.locator(part).bounding_box() for part in ("table-chat", ".play-area"))
    assert chat["y"] + chat["height"] <= felt["y"] or chat["x"] >= felt["x"] + felt["width"]
    assert_fits(page)


def test_open_chat_leaves_room_for_four_players_and_the_play_to_beat(shared_server, open_page):
    page = open_page(PHONE)
    open_table(page, shared_server.url, "bigtwo", "Four players", "Play the computer")
    page.tap("[data-chat]")
    wait_for_turn(page)
    assert_fits(page)


def test_open_chat_leaves_a_board_to_play_on(shared_server, open_page):
    page = open_page(PHONE)
    start_gomoku_against_socket(page, shared_server)
    page.tap("[data-chat]")
    assert_fits(page)
    pick_point(page, "a15")
    expect(stones(page)).to_have_count(2)


def make_longest_result(frame):
    """Rewrite a finished match so that one player is out and the others hold all their cards."""
    match = frame["type"] == "state" and frame["match"]
    if match and match["scores"] and "hands" in match["view"]:
        view, size = match["view"], 13 if len(match["scores"]) == 4 else 17
        view["hands"] = [[f"{rank}s" for rank in "3456789TJQKA23456"[:size]]] * len(view["hands"])
        view["hands"][0] = []
        view["counts"] = [len(hand) for hand in view["hands"]]
        if "multipliers" in view:
            view["multipliers"] = [3] * len(view["hands"])


def add_ratings_and_rewards(route):
    results = route.fetch().json()
    for result in results["results"]:
        result.update(rating=1512, rating_change=-12)
    results["entries"] = [
        {"message": "First win of the day", "amount": 50},
        {"message": "Winning streak", "amount": 30},
    ]
    route.fulfill(json=results)


@pytest.mark.parametrize("game", ["doudizhu", "bigtwo", "gomoku"])
def test_the_longest_result_fits_the_smallest_screens(shared_server, open_page, game):
    page = open_page(PHONE)
    rewrite_frames(page, make_longest_result)
    page.route("**/results", add_ratings_and_rewards)
    if game == "gomoku":
        start_gomoku_against_socket(page, shared_server).send("resign")
    else:
        open_table(page, shared_server.url, game, submit="Play the computer")
        button(page, "Auto-play").tap()
    expect(page.locator(".rewards")).to_be_visible(timeout=90_000)
    for width, height in SMALL_SCREENS:
        page.set_viewport_size({"width": width, "height": height})
        assert_fits(page)
