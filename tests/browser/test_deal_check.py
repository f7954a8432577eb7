"""The browser's own check of a deal against the server's proof."""

import hashlib
import json
from itertools import count

import msgspec
import pytest
from playwright.sync_api import expect

from game.records.deal_proof import Proof, sha256
from game.records.verifier import Illegal, Legal, verify_record
from game.rules import GAMES
from game.rules.options import resolve_options
from tests.support.browser import (
    DESKTOP,
    LAN_NAME,
    PHONE,
    assert_fits,
    button,
    open_table,
)
from tests.support.client import play_match
from tests.support.records import DEAL_FORGERIES

pytestmark = pytest.mark.slow

UNCHECKED = "Deal not checked: another device?"

_CHECK_DEAL = """async ([game, record, match, pledge]) => {
  const scripts = document.querySelector("script[src$='/upgrade.js']").src;
  const { checkDeal } = await import(new URL("deals/check.js", scripts));
  const { dealing } = (await import(new URL(`games/${game}/game.js`, scripts))).game;
  return checkDeal(record, match, pledge, dealing);
}"""


def deal_result(page):
    return page.locator("result-sheet [data-deal]")


def test_the_browsers_hash_is_sha256_at_every_length_of_padding(shared_server, open_page):
    page, texts = open_page(DESKTOP), ["x" * length for length in range(200)] + ["茶馆🍵"]
    page.goto(f"{shared_server.url}/deals/")
    hashed = page.evaluate(
        "async (texts) => texts.map((await import('/static/js/deals/sha256.js')).sha256)", texts
    )
    assert hashed == [hashlib.sha256(text.encode()).hexdigest() for text in texts]


def test_a_deal_passes_on_a_lan_across_reloads_and_a_redeal_and_each_forgery_fails(
    shared_server, open_page
):
    page, guests = open_page(PHONE), [shared_server.create_guest(), shared_server.create_guest()]
    code = guests[0].open_table(turn_seconds=0, options={"wild": True})
    sockets = [guest.join(code) for guest in guests]
    page.goto(f"http://{LAN_NAME}:{shared_server.port}/t/{code}")
    assert page.evaluate("crypto.subtle") is None
    button(page, "Join as a guest").tap()
    button(page, "I am ready").tap()
    expect(button(page, "Cancel ready")).to_be_visible()
    page.reload()
    expect(button(page, "Cancel ready")).to_be_visible()
    for socket in sockets:
        socket.send("ready", nonce="abc")
    for socket in sockets:
        socket.wait_for_state(lambda state: state["match"])
    while not sockets[0].match["redeal"]:
        if sockets[0].match["turn"] == 2:
            button(page, "No bid").tap()
            for socket in sockets:
                socket.wait_for_state(
                    lambda state: state["match"]["turn"] == 0 or state["match"]["redeal"]
                )
        else:
            play_match(sockets, lambda view: "pass", plies=1)
    play_match(sockets, lambda view: "pass", plies=2 - sockets[0].match["turn"])
    button(page, "Bid 3").tap()
    expect(page.locator("card-hand button")).to_have_count(20)
    page.reload()
    button(page, "Auto-play").tap()
    while sockets[0].match["scores"] is None:
        for socket in sockets:
            socket.wait_for_state(
                lambda state: state["match"]["turn"] == 0 or state["match"]["scores"]
            )
        play_match(sockets, lambda view: "pass", plies=2)
    expect(deal_result(page)).to_have_text("✓ Deal checked")
    assert_fits(page)

    path = f"/api/matches/{sockets[0].match['id']}"
    record = guests[0].get(path)
    assert isinstance(verify_record(record), Legal)
    causes = {"card": "cards", "first nonce": "cards", "last nonce": "number"}
    for name, forge in DEAL_FORGERIES.items():
        assert isinstance(verify_record(forge(record)), Illegal)
        page.route(f"**{path}", lambda route, _, f=forge: route.fulfill(json=f(record)))
        page.reload()
        expect(deal_result(page)).to_contain_text("FAILED")
        expect(deal_result(page)).to_contain_text(causes.get(name, "secret"))
    assert_fits(page)
    page.unroute_all()

    page.evaluate("localStorage.clear()")
    page.reload()
    expect(deal_result(page)).to_contain_text("not checked")


def test_a_server_that_shows_another_commitment_once_it_has_the_nonce_fails(
    shared_server, open_page
):
    page = open_page(DESKTOP)

    def replace_commitment(route):
        def forward(text):
            frame = json.loads(text)
            if frame.get("phase") == "waiting":
                frame["commitment"] = sha256("another secret")
            route.send(json.dumps(frame))

        route.connect_to_server().on_message(forward)

    page.route_web_socket("**/ws/tables/*", replace_commitment)
    open_table(page, shared_server.url, "bigtwo", "Three players", "Play the computer")
    button(page, "Auto-play").click()
    expect(deal_result(page)).to_have_text("Deal check FAILED: wrong secret")
    button(page, "Play again").click()
    button(page, "Auto-play").click()
    expect(deal_result(page)).to_have_text("✓ Deal checked")


class DealChecker:
    """Deals by the real rules, and runs the browser's check on what seat 0 was shown."""

    def __init__(self, page, game, secret="tea", nonces=("mine", "", ""), redeal=0, **options):
        self.page, self.game, self.rules = page, game, GAMES[game]
        self.options = resolve_options(self.rules.options, options)
        self.proof = {"commitment": sha256(secret), "secret": secret, "nonces": nonces}
        self.redeal = redeal

    def setup(self, redeal):
        return self.rules.deal(self.options, Proof(**self.proof, redeal=redeal))

    def observe(self, *moves, redeal=0, **changes):
        state = self.rules.start(self.options, self.setup(redeal))
        for move in moves:
            state = self.rules.play(state, self.rules.read_move(move))
        view = {**msgspec.to_builtins(self.rules.view(state, 0)), **changes}
        return {"redeal": redeal, "ply": len(moves), "turn": self.rules.turn(state), "view": view}

    def check(self, *observations):
        proof = {**self.proof, "redeal": self.redeal}
        record = {"options": self.options, "setup": self.setup(self.redeal), "proof": proof}
        players = [{"bot": seat > 0} for seat in range(len(proof["nonces"]))]
        match = {**self.observe(redeal=self.redeal), "players": players}
        pledge = {**self.proof, "seat": 0, "nonce": "mine", "sightings": observations}
        return self.page.evaluate(_CHECK_DEAL, [self.game, record, match, pledge])


def test_what_a_seat_was_shown_must_be_what_the_proof_deals(shared_server, open_page):
    page = open_page(DESKTOP)
    page.goto(shared_server.url)
    deal = DealChecker(page, "doudizhu", wild=True)
    start, bid = deal.observe(), deal.observe("bid 3")
    hand, kitty, wild = start["view"]["hand"], bid["view"]["kitty"], bid["view"]["wild"]
    assert deal.check(start, bid) == "passed"
    assert deal.check(bid) == "missed"
    assert deal.check(deal.observe(hand=[kitty[0], *hand[1:]])) == "cards"
    assert deal.check({**start, "turn": (start["turn"] + 1) % 3}) == "cards"
    assert deal.check(start, deal.observe("bid 3", kitty=hand[:3])) == "cards"
    assert deal.check(start, deal.observe("bid 3", wild="34"[wild == "3"])) == "cards"

    again = DealChecker(page, "doudizhu", redeal=1)
    second = again.observe(redeal=1)
    assert again.check(again.observe(), second) == "passed"
    assert again.check(second) == "missed"
    assert again.check({**second, "redeal": 0}, second) == "cards"

    stacked = DealChecker(page, "doudizhu", nonces=("mine", "chosen", ""))
    assert stacked.check(stacked.observe()) == "nonce"

    for players in (2, 3, 4):
        deal = DealChecker(page, "bigtwo", nonces=("mine", "", "", "")[:players], players=players)
        assert deal.check(deal.observe()) == "passed"

    # Whoever has the lowest card takes the spare one, which may be lower still.
    deals = (DealChecker(page, "bigtwo", str(secret), players=3) for secret in count())
    spare = next(
        deal
        for deal in deals
        if deal.setup(0)["spare"] == "3d" and len(deal.observe()["view"]["hand"]) == 18
    )
    assert spare.check(spare.observe()) == "passed"
    assert spare.check(spare.observe(hand=spare.observe()["view"]["hand"][1:])) == "cards"


def ready_with_a_seat_to_fill(page, shared_server):
    open_table(page, shared_server.url, "bigtwo", option_players="2")
    button(page, "I am ready").click()
    expect(button(page, "Cancel ready")).to_be_visible()


def open_second_device(page, open_page):
    other = open_page(DESKTOP)
    other.context.add_cookies(page.context.cookies())
    return other


def finish_by_auto_play(page):
    button(page, "Add a computer").click()
    button(page, "Auto-play").click()


def test_getting_ready_on_a_second_device_while_this_page_is_away_is_no_alarm(
    shared_server, open_page
):
    page = open_page(DESKTOP)
    ready_with_a_seat_to_fill(page, shared_server)
    table, other = page.url, open_second_device(page, open_page)
    page.goto(f"{shared_server.url}/deals/")
    other.goto(table)
    button(other, "Cancel ready").click()
    button(other, "I am ready").click()
    button(other, "Add a computer").click()
    expect(other.locator("card-hand")).to_be_visible()
    page.goto(table)
    button(page, "Auto-play").click()
    expect(deal_result(page)).to_have_text(UNCHECKED)
    expect(deal_result(other)).to_have_text("✓ Deal checked")


def test_getting_ready_on_a_second_device_while_this_page_is_open_is_no_alarm(
    shared_server, open_page
):
    page = open_page(DESKTOP)
    ready_with_a_seat_to_fill(page, shared_server)
    other = open_second_device(page, open_page)
    other.goto(f"{page.url}#start")
    finish_by_auto_play(other)
    expect(deal_result(page)).to_have_text(UNCHECKED)


def test_a_server_that_deals_with_another_nonce_than_the_only_devices_fails(
    shared_server, open_page
):
    page = open_page(DESKTOP)

    def swap_the_nonce(browser_side):
        server_side = browser_side.connect_to_server()

        def forward(text):
            command = json.loads(text)
            server_side.send(json.dumps({**command, "nonce": "x"}) if "nonce" in command else text)

        browser_side.on_message(forward)

    page.route_web_socket("**/ws/tables/*", swap_the_nonce)
    ready_with_a_seat_to_fill(page, shared_server)
    finish_by_auto_play(page)
    expect(deal_result(page)).to_have_text("Deal check FAILED: wrong number")
