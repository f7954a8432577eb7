import pytest
from playwright.sync_api import expect

from tests.support.browser import PHONE, button

pytestmark = pytest.mark.slow


def widths(drawings):
    expect(drawings.first).to_be_visible()
    return drawings.evaluate_all("all => all.map((node) => node.getBoundingClientRect().width)")


@pytest.mark.parametrize(
    ("game", "drawing", "least_width"), [("doudizhu", ".card", 36), ("wuhu", ".board", 260)]
)
def test_the_rules_are_drawn_large_and_lead_to_a_match(
    shared_server, open_page, game, drawing, least_width
):
    page = open_page(PHONE)
    page.goto(f"{shared_server.url}/rules/{game}/")
    drawings = page.locator(f".examples {drawing}")
    assert min(widths(drawings)) >= least_width
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["viewport"]["width"]
    expect(page.get_by_role("link", name="Open a table")).to_be_in_viewport()
    expect(button(page, "Play the computer")).to_be_in_viewport()

    button(page, "Play the computer").tap()
    expect(page.locator("table-page")).to_have_attribute("data-game", game)
    expect(page.locator(".seat[data-turn]")).to_be_visible()
    button(page, "Rules").tap()
    assert min(widths(drawings)) >= least_width
    assert page.locator("#rules").evaluate("(sheet) => sheet.scrollWidth === sheet.clientWidth")
