"""A host and twelve people hold a club night from one QR code, and come back a week later."""

import json
from collections import defaultdict

import pytest
from playwright.sync_api import expect

from accounts.sharing import draw_qr_code
from tests.support.browser import PHONE, button, find_axe_violations, play_to_the_end

pytestmark = pytest.mark.slow

TELEVISION = {"viewport": {"width": 1280, "height": 720}}
REGISTERED = ["Host", "Ming", "小雨", "Uncle Wong", "Jade", "Bo", "Li Na", "Kit", "老周"]
GUESTS = ["阿婆", "Tom", "Mei", "Sam"]

# Signing up in the browser would spend most of the test on hashing passwords.
_LOG_IN = f"""
import json
from django.test import Client
from accounts.models import User
cookies = {{}}
for name in {REGISTERED!r}:
    (client := Client()).force_login(User.objects.create_user(name))
    cookies[name] = [{{"name": key, "value": each.value}} for key, each in client.cookies.items()]
print(json.dumps(cookies))
"""
_PASS_A_WEEK = """
from datetime import timedelta
from django.db.models import F
from clubs.models import Night
from game.models import Match
for model, names in (Match, []), (Night, ["last_match_at"]):
    names += ["started_at", "ended_at"]
    model.objects.update(**{name: F(name) - timedelta(weeks=1) for name in names})
"""


def check_screen(page, name):
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), name
    assert find_axe_violations(page) == []


def play(pages):
    """Play one match. A board game is resigned."""
    for page in pages:
        button(page, "I am ready").tap()
    if len(pages) == 2:
        button(pages[0], "Resign").first.tap()
        pages[0].tap("#confirm-resign [value=resign]")
        expect(pages[1].locator("result-sheet")).to_be_visible()
    else:
        play_to_the_end(pages)


def read_total(page, server):
    """Return a player's score from their own ledger, at the usual stake of 10."""
    entries = page.request.get(f"{server.url}/api/me/ledger").json()["entries"]
    return sum(entry["amount"] for entry in entries if entry["reason"] == "match") // 10


def end_night(host):
    button(host, "End the night").tap()
    host.locator("#end-night .primary").tap()
    expect(host.get_by_role("heading", name="The last night")).to_be_visible()


def test_a_club_night_and_the_next(start_server, open_page):
    server = start_server(TEAHOUSE_SEARCH="off")
    cookies = json.loads(server.shell(_LOG_IN))

    def open_as(name, device=PHONE):
        page = open_page(device, reduced_motion="reduce")
        page.set_default_timeout(180_000)  # Twelve tables' pages load at once.
        page.context.add_cookies([each | {"url": server.url} for each in cookies.get(name, [])])
        return page

    host, television = open_as("Host"), open_as("Host", TELEVISION)
    host.goto(f"{server.url}/clubs/")
    host.fill("#club", "Friday night")
    button(host, "Start the club").tap()
    expect(button(host, "Show the QR code")).to_be_visible()
    link = host.url
    television.goto(f"{link}/television")
    expect(television.locator(".poster img")).to_have_attribute("src", draw_qr_code(link))

    phones = {name: open_as(name) for name in [*GUESTS, *REGISTERED[1:]]}
    for name, page in phones.items():
        page.goto(link)
        if name in GUESTS:
            page.fill("#name", name)
        button(page, "Join the club").tap()
        expect(television.locator(".screen-members")).to_contain_text(name)
    phones["Tom"].fill(".chat-form input", "Who brought the tea?")
    button(phones["Tom"], "Send").tap()
    expect(host.get_by_role("log")).to_contain_text("Who brought the tea?")
    check_screen(television, "television before")

    host.get_by_role("link", name="Set up the tables").tap()
    for name in phones:
        host.get_by_role("checkbox", name=name, exact=True).check()
    for game, count in {"doudizhu": "2", "bigtwo": "1", "gomoku": "1", "wuhu": "0"}.items():
        host.fill(f"[name={game}]", count)
    host.select_option("[name=turn_seconds]", "0")
    check_screen(host, "tables")
    button(host, "Deal them to tables").tap()
    tables = defaultdict(list)
    for page in phones.values():
        page.wait_for_url("**/t/*")
        tables[page.url].append(page)
    assert sorted(map(len, tables.values())) == [2, 3, 3, 4]
    for pages in tables.values():
        play(pages)

    totals = {name: read_total(page, server) for name, page in phones.items()}
    board = television.locator(".screen-standings li")
    expect(board).to_have_count(12)
    for name, total in totals.items():
        row = board.filter(has=television.get_by_text(name, exact=True))
        expect(row.locator("b")).to_have_text(f"{total:+}")
    check_screen(television, "television")
    check_screen(host, "club")
    end_night(host)
    winners = [name for name, total in totals.items() if total == max(totals.values())]
    headline = television.locator("header p")
    for text in winners if len(winners) <= 3 else ["share first place"]:
        expect(headline).to_contain_text(text)
    check_screen(television, "winner")

    pair = [phones.pop("阿婆"), phones.pop("Ming")]
    for page in phones.values():
        page.close()
    server.shell(_PASS_A_WEEK)
    pair[0].goto(link)
    button(pair[0], "Gomoku").tap()
    expect(pair[0].locator("waiting-room")).to_be_visible()
    pair[1].goto(link)
    pair[1].locator(".event-table").tap()
    play(pair)
    expect(board).to_have_count(2)
    end_night(host)
    expect(headline).to_have_text("Winner: Ming")
    host.get_by_role("link", name="Past nights").tap()
    expect(host.locator("#nights li")).to_have_count(2)
    came = host.locator("#ladder tr", has_text="阿婆").locator(".tiebreak").first
    expect(came).to_have_text("2")
    check_screen(host, "ladder")
