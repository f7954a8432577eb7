import pytest
from playwright.sync_api import expect

from tests.support.browser import (
    DESKTOP,
    PHONE,
    button,
    open_table,
    pick_point,
    register,
)

pytestmark = pytest.mark.slow

MARKUP = "<img src=x onerror=alert(1)>&lt;"


def test_markup_shows_as_text_everywhere(start_server, open_page):
    """No form accepts markup in a name, so this one is written straight into the database."""
    server, creator, visitor = start_server(), open_page(DESKTOP), open_page(PHONE)
    name = MARKUP[:28]
    register(creator, server.url, "north")
    server.shell(
        "from accounts.models import User\n"
        f"User.objects.update(username={name!r}, motto={MARKUP!r}, "
        "is_staff=True, is_superuser=True)"
    )
    creator.goto(f"{server.url}/new/wuhu/")
    creator.click("summary")
    creator.fill("[name=title]", MARKUP)
    button(creator, "Open a table").click()

    def assert_shown_as_text(page, *places):
        for selector, text in places:
            expect(page.locator(selector).first).to_contain_text(text)
        assert page.locator("img[src=x]").count() == 0

    assert_shown_as_text(creator, (".top-bar", MARKUP), (".waiting", MARKUP), (".seat", name))
    visitor.goto(server.url)
    assert_shown_as_text(visitor, ("table-list", MARKUP), ("table-list", name))
    visitor.tap("table-list a")
    assert_shown_as_text(visitor, ("main h2", MARKUP), (".seated-players", name))
    button(visitor, "Join as a guest").tap()
    for page in (visitor, creator):
        button(page, "I am ready").click()
    button(creator, "Draw").click()
    creator.fill("table-chat input", MARKUP)
    creator.keyboard.press("Enter")
    assert_shown_as_text(visitor, (".bubble", MARKUP), (".messages p", MARKUP), (".status", name))
    button(visitor, "Accept").tap()
    visitor.tap("[data-chat]")
    visitor.tap("button.sender")
    assert_shown_as_text(visitor, ("#moderation", name), ("result-sheet", name))
    button(visitor, "Report this line").tap()
    expect(visitor.locator(".toast")).to_be_visible()
    for path in (
        "/players/1/",
        "/admin/game/chatreport/",
        "/admin/game/chatreport/1/change/",
        "/admin/game/table/",
    ):
        creator.goto(server.url + path)
        assert_shown_as_text(creator, ("main", MARKUP))


def test_the_wuhu_lesson_is_played_to_its_end(shared_server, open_page):
    page = open_page(PHONE)
    page.goto(shared_server.url)
    page.locator("#wuhu").get_by_role("link", name="Learn").tap()
    expect(page.locator(".hint")).to_be_attached()
    pick_point(page, "e1")
    expect(page.get_by_role("status")).to_contain_text("Follow the green ring")
    for _ in range(int(page.get_attribute("progress", "max")) - 1):
        rings = page.locator(".hint").evaluate_all("all => all.map((ring) => ring.dataset.point)")
        for point in rings:
            pick_point(page, point)
        if not rings:
            button(page, "Go on").tap()
    expect(page.get_by_role("status")).to_contain_text("You have won")
    expect(page.locator(".stone.white")).to_have_count(2)
    button(page, "Play the computer").tap()
    expect(page.locator(".status")).to_have_text("Your turn Placing stones")


def test_a_television_shows_the_code_to_join_and_no_hand(shared_server, open_page):
    player, screen = open_page(PHONE), open_page({"viewport": {"width": 1920, "height": 1080}})
    open_table(player, shared_server.url, "doudizhu", submit="Play the computer")
    screen.goto(f"{player.url}?watch=1")
    button(screen, "Join as a guest").click()
    expect(screen.locator(".card-count")).to_have_count(3)
    assert screen.locator(".qr-poster img").bounding_box()["width"] > 250
    expect(screen.locator("card-hand button")).to_have_count(0)
