import hashlib
import json
from itertools import count

import msgspec
import pytest
from playwright.sync_api import expect

from game.records.proof import Proof, sha256
from game.records.verifier import Illegal, Legal, verify_record
from game.rules import GAMES
from game.rules.options import resolve_options
from tests.support.browser import DESKTOP, LAN_NAME, PHONE, assert_fits, button, open_table
from tests.support.client import play_match
from tests.support.records import DEAL_FORGERIES

pytestmark = pytest.mark.slow

_DEAL_AND_CHECK = """async ([game, record, match, pledge]) => {
  const { checkDeal } = await import("/static/js/deals/checking.js");
  const { dealing } = await import(`/static/js/games/${game}/dealing.js`);
  return checkDeal(record, match, pledge, dealing);
}"""


def outcome(page):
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
    expect(outcome(page)).to_have_text("✓ Deal checked")
    assert_fits(page)

    path = f"/api/matches/{sockets[0].match['id']}"
    record = guests[0].get(path)
    assert isinstance(verify_record(record), Legal)
    causes = {"card": "cards", "first nonce": "cards", "last nonce": "number"}
    for name, forge in DEAL_FORGERIES.items():
        assert isinstance(verify_record(forge(record)), Illegal)
        page.route(f"**{path}", lambda route, _, f=forge: route.fulfill(json=f(record)))
        page.reload()
        expect(outcome(page)).to_contain_text("FAILED")
        expect(outcome(page)).to_contain_text(causes.get(name, "secret"))
    assert_fits(page)
    page.unroute_all()

    page.evaluate("localStorage.clear()")
    page.reload()
    expect(outcome(page)).to_contain_text("not checked")


def test_a_server_that_shows_another_commitment_once_it_has_the_nonce_fails(
    shared_server, open_page
):
    page = open_page(DESKTOP)

    def promise_falsely(route):
        def pass_on(text):
            frame = json.loads(text)
            if frame.get("phase") == "waiting":
                frame["commitment"] = sha256("another secret")
            route.send(json.dumps(frame))

        route.connect_to_server().on_message(pass_on)

    page.route_web_socket("**/ws/tables/*", promise_falsely)
    open_table(page, shared_server.url, "bigtwo", "Three players", "Play the computer")
    button(page, "Auto-play").click()
    expect(outcome(page)).to_have_text("Deal check FAILED: wrong secret")
    button(page, "Play again").click()
    button(page, "Auto-play").click()
    expect(outcome(page)).to_have_text("✓ Deal checked")


class Seen:
    """A deal by the real rules, and the browser's finding if a seat was shown this or that."""

    def __init__(self, page, game, secret="tea", nonces=("mine", "", ""), redeal=0, **options):
        self.page, self.game, self.rules = page, game, GAMES[game]
        self.options = resolve_options(self.rules.options, options)
        self.proof = {"commitment": sha256(secret), "secret": secret, "nonces": nonces}
        self.redeal = redeal

    def setup(self, redeal):
        return self.rules.deal(self.options, Proof(**self.proof, redeal=redeal))

    def sighting(self, *moves, redeal=0, **changes):
        state = self.rules.start(self.options, self.setup(redeal))
        for move in moves:
            state = self.rules.play(state, self.rules.read_move(move))
        view = {**msgspec.to_builtins(self.rules.view(state, 0)), **changes}
        return {"redeal": redeal, "ply": len(moves), "turn": self.rules.turn(state), "view": view}

    def finding(self, *sightings):
        proof = {**self.proof, "redeal": self.redeal}
        record = {"options": self.options, "setup": self.setup(self.redeal), "proof": proof}
        players = [{"bot": seat > 0} for seat in range(len(proof["nonces"]))]
        match = {**self.sighting(redeal=self.redeal), "players": players}
        pledge = {**self.proof, "seat": 0, "nonce": "mine", "sightings": sightings}
        return self.page.evaluate(_DEAL_AND_CHECK, [self.game, record, match, pledge])


def test_what_a_seat_was_shown_must_be_what_the_proof_deals(shared_server, open_page):
    page = open_page(DESKTOP)
    page.goto(f"{shared_server.url}/deals/")
    deal = Seen(page, "doudizhu", wild=True)
    start, bid = deal.sighting(), deal.sighting("bid 3")
    hand, kitty, wild = start["view"]["hand"], bid["view"]["kitty"], bid["view"]["wild"]
    assert deal.finding(start, bid) == "passed"
    assert deal.finding(bid) == "missed"
    assert deal.finding(deal.sighting(hand=[kitty[0], *hand[1:]])) == "cards"
    assert deal.finding({**start, "turn": (start["turn"] + 1) % 3}) == "cards"
    assert deal.finding(start, deal.sighting("bid 3", kitty=hand[:3])) == "cards"
    assert deal.finding(start, deal.sighting("bid 3", wild="34"[wild == "3"])) == "cards"

    again = Seen(page, "doudizhu", redeal=1)
    second = again.sighting(redeal=1)
    assert again.finding(again.sighting(), second) == "passed"
    assert again.finding(second) == "missed"
    assert again.finding({**second, "redeal": 0}, second) == "cards"

    stacked = Seen(page, "doudizhu", nonces=("mine", "chosen", ""))
    assert stacked.finding(stacked.sighting()) == "nonce"

    for players in (2, 3, 4):
        deal = Seen(page, "bigtwo", nonces=("mine", "", "", "")[:players], players=players)
        assert deal.finding(deal.sighting()) == "passed"

    # Whoever has the lowest card takes the spare one, which may be lower still.
    deals = (Seen(page, "bigtwo", str(secret), players=3) for secret in count())
    spare = next(
        deal
        for deal in deals
        if deal.setup(0)["spare"] == "3d" and len(deal.sighting()["view"]["hand"]) == 18
    )
    assert spare.finding(spare.sighting()) == "passed"
    assert spare.finding(spare.sighting(hand=spare.sighting()["view"]["hand"][1:])) == "cards"
