"""An organiser, a television and eight phones go from the QR code to the podium."""

import csv
import hashlib

import pytest
from playwright.sync_api import expect

from accounts.sharing import draw_qr_code
from tests.support.browser import AXE_SCRIPT, PHONE, button, find_axe_violations
from tests.support.services import skip_missing

pytestmark = pytest.mark.slow

TELEVISION = {"viewport": {"width": 1280, "height": 720}}
NAMES = ["阿婆", "Ming", "小雨", "Uncle Wong", "Jade", "Bo", "Absent Al", "Late Li"]


def check_screen(page, name):
    width = page.evaluate("document.documentElement.scrollWidth")
    assert width <= page.viewport_size["width"], name


def audit_screen(page, name):
    check_screen(page, name)
    assert find_axe_violations(page) == []
    page.emulate_media(color_scheme="light")


class Evening:
    """A tournament of two rounds. One player has gone when it starts, and one comes late."""

    def __init__(self, server, open_page):
        self.server = server
        self.open_page = lambda device=PHONE: open_page(device, reduced_motion="reduce")
        self.organiser, self.television = self.open_page(), self.open_page(TELEVISION)
        self.phones = {}

    def organise(self, game, format_name, **fields):
        page = self.organiser
        page.goto(f"{self.server.url}/tournaments/")
        page.get_by_role("link", name="Organise a tournament").tap()
        page.get_by_role("link", name=game).tap()
        expect(page.locator(".game-choices [aria-current]")).to_have_text(game)
        page.get_by_role("radio", name=format_name).check()
        page.fill("[name=players]", "1")
        expect(page.get_by_role("alert")).to_have_text("A tournament needs at least two players.")
        alert, submit = page.get_by_role("alert").bounding_box(), button(page, "Open for entry")
        assert alert["y"] + alert["height"] <= submit.bounding_box()["y"]
        audit_screen(page, "form")
        fields |= {"title": "Lantern cup", "players": "8", "rounds": "2"}
        for name, value in fields.items():
            page.fill(f"[name={name}]", value)
        page.select_option("[name=clock]", "120 0 0")
        expect(page.get_by_role("alert")).to_have_count(0)
        button(page, "Open for entry").tap()
        expect(button(page, "Start round 1")).to_be_disabled()
        self.link = page.url
        check_screen(page, "organiser alone")
        button(page, "Show the QR code").tap()
        expect(page.locator("#invite img")).to_have_attribute("src", draw_qr_code(self.link))
        check_screen(page, "invitation")
        button(page, "Close").tap()
        self.television.goto(f"{self.link}/television")
        expect(self.television.locator(".poster img")).to_be_in_viewport(ratio=1)
        expect(self.television.locator(".poster img")).to_have_attribute(
            "src", draw_qr_code(self.link)
        )

    def enter(self, name):
        page = self.phones[name] = self.open_page()
        page.goto(self.link)
        page.fill("#name", name)
        if name in NAMES[-2:]:
            check_screen(page, "visitor")
        button(page, "Enter the tournament").tap()
        expect(page.get_by_role("heading", name="You are in!")).to_be_visible()
        expect(self.television.locator(".screen-standings")).to_contain_text(name)

    def fill_the_room(self):
        for name in NAMES[:-1]:
            self.enter(name)
        self.phones.pop("Absent Al").close()
        # One player wanders off to another page of the site.
        self.phones["Ming"].get_by_role("link", name="Lobby").tap()
        expect(self.phones["Ming"].get_by_role("link", name="Lantern cup")).to_be_visible()
        check_screen(self.phones["Ming"], "home")
        check_screen(self.phones["Jade"], "entered")
        audit_screen(self.organiser, "organiser before the start")
        audit_screen(self.television, "television before the start")

    def start_round(self, number):
        """Return the pages at each table, once each has got there untouched and is ready."""
        button(self.organiser, f"Start round {number}").tap()
        expect(self.television.locator("header")).to_contain_text(f"Round {number} of 2")
        tables = {
            table["code"]: [self.phones[name] for name in table["players"] if name in self.phones]
            for table in self.read()["tables"]
            if table["round"] == number
        }
        for code, pages in tables.items():
            for page in pages:
                expect(page).to_have_url(f"{self.server.url}/t/{code}")
                expect(page.locator(".seat").first).to_be_visible()
                # Finding and pressing are one step, as the match may start by itself meanwhile.
                button(page, "I am ready").evaluate_all("all => all.map((b) => b.click())")
        check_screen(self.television, f"television in round {number}")
        check_screen(self.organiser, f"organiser in round {number}")
        return tables

    def wait_for(self, progress):
        expect(self.television.locator("header")).to_contain_text(progress, timeout=120_000)
        expect(self.organiser.locator(".event-progress")).to_contain_text(progress)
        check_screen(self.television, f"television: {progress}")
        check_screen(self.organiser, f"organiser: {progress}")

    def read(self):
        return self.server.request(f"/api/tournaments/{self.link.rpartition('/')[2]}")[1]

    def send_correction(self):
        self.organiser.fill("[name=reason]", "The <b>wrong</b> button")
        audit_screen(self.organiser, "correction")
        button(self.organiser, "Correct the result").tap()
        expect(self.organiser.locator(".event")).to_contain_text("The <b>wrong</b> button")

    def check_podium(self):
        ranked = [row["name"] for row in self.read()["standings"]]
        assert sorted(ranked) == sorted(NAMES)
        expect(self.television.locator(".podium bdi")).to_have_text(ranked[:3])
        expect(self.organiser.locator(".event-standings bdi")).to_have_text(ranked)
        absent = self.organiser.locator(".event-seat", has_text="Absent Al")
        expect(absent.locator(".tag")).to_have_text("Absent")
        winner = self.phones[ranked[0]]
        winner.goto(self.link)
        expect(winner.get_by_role("heading", name="You won the tournament!")).to_be_visible()
        audit_screen(winner, "winner")
        winner.get_by_role("link", name="Your results").tap()
        expect(winner.get_by_role("heading", name="Tie-breaks")).to_be_visible()
        audit_screen(winner, "player's card")
        with self.organiser.expect_download() as download:
            self.organiser.get_by_role("link", name="CSV").tap()
        lines = download.value.path().read_text("utf-8-sig").splitlines()
        assert [row["Player"] for row in csv.DictReader(lines)] == ranked
        return winner


@pytest.fixture
def evening(start_server, open_page):
    if not AXE_SCRIPT.exists():
        skip_missing("axe-core (npm install)")
    server = start_server(TEAHOUSE_TOURNAMENT_START_SECONDS="30", TEAHOUSE_COMPUTER_SECONDS="0.02")
    return Evening(server, open_page)


def resign_at_each(tables):
    for pages in tables.values():
        if len(pages) == 2:
            button(pages[1], "Resign").tap()
            pages[1].locator("dialog[open] button").last.tap()


def test_a_swiss_evening(evening):
    organiser = evening.organiser
    evening.organise("Gomoku", "Swiss")
    evening.fill_the_room()
    evening.phones["Jade"].fill("[name=text]", "加油 <i>all</i>!")
    evening.phones["Jade"].keyboard.press("Enter")
    expect(organiser.get_by_role("log")).to_contain_text("Jade 加油 <i>all</i>!")
    button(organiser, "Jade").tap()
    check_screen(organiser, "line of chat")
    button(organiser, "Delete").tap()
    expect(evening.phones["Jade"].get_by_role("log")).not_to_contain_text("加油")

    tables = evening.start_round(1)
    evening.enter("Late Li")
    resign_at_each(tables)
    evening.wait_for("After round 1 of 2")
    check_screen(evening.phones["小雨"], "player between rounds")

    first = next(t for t in evening.read()["tables"] if "Absent Al" not in t["players"])
    loser = first["players"][1]
    organiser.locator(".event-table", has_text=loser).tap()
    organiser.select_option("[name=winner]", label=f"{loser} won")
    evening.send_correction()
    row = evening.television.locator(".screen-standings li", has_text=loser)
    expect(row.locator("b")).to_have_text("1")

    tables = evening.start_round(2)
    assert any(evening.phones["Late Li"] in pages for pages in tables.values())
    resign_at_each(tables)
    evening.wait_for("Finished")
    winner = evening.check_podium()
    winner.get_by_role("link", name="Profile").tap()
    expect(winner.get_by_role("img", name="Place 1")).to_be_visible()
    check_screen(winner, "profile")

    winner.goto(evening.link)
    button(organiser, "Run it again").tap()
    expect(button(organiser, "Start round 1")).to_be_visible()
    winner.get_by_role("link", name="Go to the next tournament").tap()
    button(winner, "Enter the tournament").tap()
    expect(organiser.locator(".event-players li")).to_have_count(1)
    button(winner, "Withdraw").tap()
    winner.get_by_role("dialog").get_by_role("button", name="Withdraw").tap()
    expect(organiser.locator(".event-players li")).to_have_count(0)


def let_the_computer_play(tables):
    for pages in tables.values():
        for page in pages:
            button(page, "Auto-play").tap()


def test_a_duplicate_evening(evening):
    organiser = evening.organiser
    evening.organise("Dou Dizhu", "Duplicate", deals="1")
    evening.fill_the_room()
    commitment = organiser.locator(".deal-proof code").text_content()

    tables = evening.start_round(1)
    evening.enter("Late Li")
    expect(evening.phones["Late Li"].locator(".chat-form")).to_be_hidden()
    let_the_computer_play(tables)
    evening.wait_for("After round 1 of 2")
    check_screen(evening.phones["小雨"], "player between rounds")

    organiser.locator(".event-table", has_text="Jade").tap()
    for seat, score in enumerate((96, -48, -48)):
        organiser.fill(f"[name=score_{seat}]", str(score))
    evening.send_correction()
    expect(evening.television.locator(".screen-tables")).to_contain_text("+96")

    page = evening.phones["Jade"]
    page.goto(evening.link)
    page.get_by_role("link", name="Deal 1").tap()
    expect(page.locator(".deal-hands .card")).to_have_count(54)
    expect(page.locator(".deal-results > li").first).to_contain_text("+96")
    expect(page.get_by_role("link", name="Replay")).to_have_count(3)
    expect(page.locator("deal-check [data-deal=passed]")).to_be_visible()
    secret = page.locator(".deal-proof code").last.text_content()
    assert hashlib.sha256(secret.encode()).hexdigest() == commitment
    audit_screen(page, "deal")

    let_the_computer_play(evening.start_round(2))
    evening.wait_for("Finished")
    evening.check_podium()
