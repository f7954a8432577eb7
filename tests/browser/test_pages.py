import pytest
from playwright.sync_api import expect

from game.rules import GAMES
from tests.support.browser import (
    AXE_SCRIPT,
    DESKTOP,
    PHONE,
    button,
    find_axe_violations,
    open_table,
    pick_point,
    register,
)
from tests.support.services import skip_missing

pytestmark = pytest.mark.slow

MARKUP = "<img src=x onerror=alert(1)>&lt;"


@pytest.fixture
def audited_page(open_page):
    if not AXE_SCRIPT.exists():
        skip_missing("axe-core (npm install)")
    return open_page(DESKTOP, reduced_motion="reduce")


def test_axe_finds_nothing_serious_on_any_page(shared_server, audited_page):
    page, faults = audited_page, []

    def audit(*paths):
        for path in paths:
            page.goto(shared_server.url + path)
            faults.extend(find_axe_violations(page))

    audit(
        f"/t/{shared_server.create_guest().open_table()}", "/accounts/login/", "/accounts/signup/"
    )
    register(page, shared_server.url, "auditor")
    shared_server.shell(
        "from accounts.models import User\n"
        "User.objects.named('auditor').update(is_staff=True, is_superuser=True)"
    )
    audit("/", "/leaderboard/", "/learn/wuhu/", "/new/doudizhu/", "/new/gomoku/")
    audit("/accounts/tokens/", "/records/", "/deals/")
    audit(*(f"/rules/{game}/" for game in GAMES))
    audit(
        *(
            f"/accounts/{name}/"
            for name in ("profile", "points", "delete", "password/change", "connections")
        )
    )
    audit(*(f"/admin/{name}" for name in ("", "accounts/user/", "accounts/siterules/")))
    assert not faults, "\n".join(map(str, faults))


@pytest.mark.parametrize("game", GAMES)
def test_axe_finds_nothing_serious_at_any_table(shared_server, audited_page, game):
    page = audited_page
    open_table(page, shared_server.url, game, clock="0 0 0")
    faults = find_axe_violations(page)
    while page.locator("span.avatar").count():
        seated = page.locator(".seat img").count()
        button(page, "Add a computer").click()
        expect(page.locator(".seat img")).to_have_count(seated + 1)
    button(page, "I am ready").click()
    button(page, "Well played!").click()
    page.wait_for_function("() => document.title.startsWith('●')")
    for dialog in ("rules", "invite", "preferences"):
        page.click(f"[data-opens={dialog}]")
        faults += find_axe_violations(page)
        page.keyboard.press("Escape")
    faults += find_axe_violations(page)
    if GAMES[game].is_board_game:
        button(page, "Resign").first.click()
        page.click("[value=resign]")
    else:
        button(page, "Auto-play").click()
    expect(page.locator("result-sheet")).to_be_visible()
    faults += find_axe_violations(page)
    page.goto(shared_server.url + page.get_by_role("link", name="Replay").get_attribute("href"))
    expect(page.locator(".seat").first).to_be_visible()
    faults += find_axe_violations(page)
    for dialog in ("Share", "Take over"):
        button(page, dialog).click()
        faults += find_axe_violations(page)
        page.keyboard.press("Escape")
    assert faults == []


def test_markup_shows_as_text_everywhere(start_server, open_page):
    """No form accepts markup in a name, so this one is written straight into the database."""
    server, host, visitor = start_server(), open_page(DESKTOP), open_page(PHONE)
    name = MARKUP[:28]
    register(host, server.url, "north")
    server.shell(
        "from accounts.models import User\n"
        f"User.objects.update(username={name!r}, motto={MARKUP!r}, "
        "is_staff=True, is_superuser=True)"
    )
    host.goto(f"{server.url}/new/wuhu/")
    host.click("summary")
    host.fill("[name=title]", MARKUP)
    button(host, "Open a table").click()

    def shows(page, *places):
        for selector, text in places:
            expect(page.locator(selector).first).to_contain_text(text)
        assert page.locator("img[src=x]").count() == 0

    shows(host, (".bar", MARKUP), (".waiting", MARKUP), (".seat", name))
    visitor.goto(server.url)
    shows(visitor, ("table-list", MARKUP), ("table-list", name))
    visitor.tap("table-list a")
    shows(visitor, ("main h2", MARKUP), (".company", name))
    button(visitor, "Join as a guest").tap()
    for page in (visitor, host):
        button(page, "I am ready").click()
    button(host, "Draw").click()
    host.fill("table-chat input", MARKUP)
    host.keyboard.press("Enter")
    shows(visitor, (".bubble", MARKUP), (".lines p", MARKUP), (".status", name))
    button(visitor, "Accept").tap()
    visitor.tap("[data-chat]")
    visitor.tap("button.speaker")
    shows(visitor, ("#speaker", name), ("result-sheet", name))
    button(visitor, "Report this line").tap()
    expect(visitor.locator(".toast")).to_be_visible()
    for path in (
        "/players/1/",
        "/admin/game/chatreport/",
        "/admin/game/chatreport/1/change/",
        "/admin/game/table/",
    ):
        host.goto(server.url + path)
        shows(host, ("main", MARKUP))


def test_the_wuhu_lesson_is_played_to_its_end(shared_server, open_page):
    page = open_page(PHONE)
    page.goto(shared_server.url)
    page.get_by_role("link", name="Learn").tap()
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
    expect(page.locator(".status")).to_have_text("Placing: Black")


def test_a_television_shows_the_code_to_join_and_no_hand(shared_server, open_page):
    player, screen = open_page(PHONE), open_page({"viewport": {"width": 1920, "height": 1080}})
    open_table(player, shared_server.url, "doudizhu", company="Play the computer")
    screen.goto(f"{shared_server.url}/t/{player.locator('.bar h1').inner_text().strip()}?watch=1")
    button(screen, "Join as a guest").click()
    expect(screen.locator(".count")).to_have_count(3)
    assert screen.locator(".poster img").bounding_box()["width"] > 250
    expect(screen.locator("card-hand button")).to_have_count(0)
