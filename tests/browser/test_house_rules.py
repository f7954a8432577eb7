import pytest
from playwright.sync_api import expect

from game.records.deal_proof import Proof
from tests.support.browser import (
    PHONE,
    assert_fits,
    button,
)
from tests.support.client import play_match
from tests.support.doudizhu import OPTIONS, RULES
from tests.support.server import KNOWN_SECRET, SERVE_WITH_KNOWN_SECRET

HOUSE_RULES = {"bidding": "rob", "doubling": True, "open_hand": True, "wild": True}


def deal_with_three_nines_and_a_wild_card():
    """Return seat 0's nonce, and those four cards of seat 2, which also calls first."""
    for nonce in map(str, range(10_000)):
        setup = RULES.deal(OPTIONS | HOUSE_RULES, Proof("", KNOWN_SECRET, (nonce, "", "0" * 32)))
        hand = setup["hands"][2].split()
        nines, wilds = ([card for card in hand if card[0] == r] for r in ("9", setup["wild"]))
        if setup["first"] == 2 and len(nines) == 3 and wilds and wilds != nines:
            return nonce, [*nines, wilds[0]]
    raise AssertionError("no such deal")


@pytest.mark.slow
def test_each_choice_of_the_house_rules_has_its_button(start_server, open_page):
    server, page = start_server(command=SERVE_WITH_KNOWN_SECRET), open_page(PHONE)
    page.add_init_script("crypto.getRandomValues = (zeros) => zeros")
    nonce, cards = deal_with_three_nines_and_a_wild_card()
    guests = [server.create_guest(), server.create_guest()]
    code = guests[0].open_table(options=HOUSE_RULES, turn_seconds=0)
    sockets = [guest.join(code) for guest in guests]
    sockets[0].send("ready", nonce=nonce)
    sockets[1].send("ready")
    page.goto(f"{server.url}/t/{code}")
    for label in ("Join as a guest", "I am ready"):
        button(page, label).tap()

    for label in ("Call", "Redouble"):
        button(page, label).tap()
        for socket in sockets:
            socket.wait_for_state(lambda state: state["match"] and state["match"]["turn"] == 0)
        play_match(sockets, lambda view: "pass", plies=2)
    button(page, "Show the hand").tap()
    expect(page.locator("[data-play]")).to_be_visible()
    for card in cards:
        page.locator(f"[data-card='{card}']").tap(position={"x": 10, "y": 10})
    expect(page.locator("[data-play]")).to_have_text("Bomb (9)")
    assert_fits(page)
    page.locator(".other-readings button", has_text="Three with one").tap()

    view = sockets[0].wait_for_state(lambda state: state["match"]["view"]["lead"])["match"]["view"]
    assert (view["latest"][2]["kind"], view["factors"]) == ("triple_with_single", [1, 1, 4])
    assert (len(view["open_hand"]), view["unit"]) == (16, 2)
