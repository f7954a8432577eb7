"""From the podium, by a search, to a player's filtered history."""

import pytest
from playwright.sync_api import expect

from tests.support.browser import AXE_SCRIPT, PHONE, button, find_axe_violations
from tests.support.server import ROOT
from tests.support.services import skip_missing

PLAY_MATCHES = f"""
import sys; sys.path.insert(0, {str(ROOT)!r})
from tests.support.stored_table import StoredTableDriver, create_members, record_win
*winners, loser = create_members(5)
for winner, stake in zip(winners, (40, 30, 20, 10)):
    record_win(winner, loser, stake=stake)
StoredTableDriver([winners[3]], "doudizhu").end((-2, 1, 1))
"""


def assert_accessible(page):
    assert find_axe_violations(page) == []
    page.evaluate("document.documentElement.style.setProperty('font-size', '200%')")
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["viewport"]["width"]
    page.reload()


@pytest.mark.slow
def test_a_visitor_sees_the_podium_finds_a_player_and_filters_their_matches(
    start_server, open_page
):
    if not AXE_SCRIPT.exists():
        skip_missing("axe-core (npm install)")
    server, page = start_server(), open_page(PHONE)
    server.shell(PLAY_MATCHES)
    page.goto(f"{server.url}/leaderboard/")
    first, second, third = (step.bounding_box() for step in page.locator(".podium-step").all())
    assert second["x"] < first["x"] < third["x"]
    assert first["y"] < second["y"] < third["y"] < PHONE["viewport"]["height"]
    expect(page.get_by_role("link", name="Gomoku")).to_be_hidden()
    assert_accessible(page)

    page.get_by_role("searchbox").fill("P3")
    button(page, "Search").tap()
    expect(page.locator(".standings .rank")).to_have_text(["4"])
    page.tap(".standings a")
    expect(page.locator(".history .outcome")).to_have_text(["Lost", "Won"])
    assert_accessible(page)
    page.get_by_role("link", name="Lost", exact=True).tap()
    expect(page.locator(".history .opponents")).to_have_text(["Normal computer ×2"])
