import pytest
from playwright.sync_api import expect

from game.rules import GAMES
from tests.support.browser import (
    AXE_SCRIPT,
    DESKTOP,
    button,
    find_axe_violations,
    open_table,
    register,
    wait_for_turn,
)
from tests.support.services import skip_missing

pytestmark = pytest.mark.slow


@pytest.fixture
def audited_page(open_page):
    if not AXE_SCRIPT.exists():
        skip_missing("axe-core (npm install)")
    return open_page(DESKTOP, reduced_motion="reduce")


def test_axe_finds_nothing_serious_on_any_page(shared_server, audited_page):
    page, violations = audited_page, []

    def audit(*paths):
        for path in paths:
            page.goto(shared_server.url + path)
            violations.extend(find_axe_violations(page))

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
    assert not violations, "\n".join(map(str, violations))


@pytest.mark.parametrize("game", GAMES)
def test_axe_finds_nothing_serious_at_any_table(shared_server, audited_page, game):
    page = audited_page
    open_table(page, shared_server.url, game, clock="0 0 0")
    violations = find_axe_violations(page)
    while page.locator(".seat[data-empty]").count():
        seated = page.locator(".seat img").count()
        button(page, "Add a computer").click()
        expect(page.locator(".seat img")).to_have_count(seated + 1)
    button(page, "I am ready").click()
    button(page, "Well played!").click()
    wait_for_turn(page)
    for dialog in ("rules", "invite", "preferences"):
        page.click(f"[data-opens={dialog}]")
        violations += find_axe_violations(page)
        page.keyboard.press("Escape")
    violations += find_axe_violations(page)
    if GAMES[game].is_board_game:
        button(page, "Resign").first.click()
        page.click("[value=resign]")
    else:
        button(page, "Auto-play").click()
    expect(page.locator("result-sheet")).to_be_visible()
    violations += find_axe_violations(page)
    page.goto(shared_server.url + page.get_by_role("link", name="Replay").get_attribute("href"))
    expect(page.locator(".seat").first).to_be_visible()
    violations += find_axe_violations(page)
    for dialog in ("Share", "Take over"):
        button(page, dialog).click()
        violations += find_axe_violations(page)
        page.keyboard.press("Escape")
    assert violations == []
