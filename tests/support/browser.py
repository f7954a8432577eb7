"""Chromium, and what a person does in it."""

from contextlib import contextmanager

from playwright.sync_api import expect, sync_playwright

from tests.support.services import program

PHONE = {"viewport": {"width": 360, "height": 640}, "is_mobile": True, "has_touch": True}
SIDEWAYS = {**PHONE, "viewport": {"width": 844, "height": 390}}
DESKTOP = {"viewport": {"width": 1280, "height": 800}}
PASSWORD = "jasmine-and-oolong"
LAN_NAME = "teahouse.test"
"""Leads to this computer, but is no secure context: a phone on plain HTTP."""

_MAC_CHROME = "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome"
_ARGUMENTS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
    "--no-proxy-server",
    f"--host-resolver-rules=MAP {LAN_NAME} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]

expect.set_options(timeout=20_000)


@contextmanager
def chromium():
    path = program("chromium", "chromium-browser", "google-chrome", "chrome", _MAC_CHROME)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=_ARGUMENTS)


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def register(page, url, name):
    page.goto(f"{url}/accounts/signup/")
    page.fill("[name=username]", name)
    page.fill("[name=password1]", PASSWORD)
    page.fill("[name=password2]", PASSWORD)
    page.click("[type=submit]")
    expect(page.locator(".masthead")).to_contain_text(name)


def cards_in_hand(page):
    expect(page.locator("card-hand button").first).to_be_visible()
    return page.locator("card-hand button").evaluate_all("all => all.map(b => b.dataset.card)")


def take_turn(page):
    """Click through one move if it is this page's turn, and tell whether it was."""
    choices = page.locator("card-table .controls button:enabled")
    if not choices.count():
        return False
    if page.locator("[data-play]").count():
        choices.last.click()  # Hint, while no card is lifted.
        expect(page.locator("card-hand [aria-pressed=true]").first).to_be_attached()
        page.click("[data-play]")
    else:
        choices.last.click()
    return True


def play_to_the_end(pages):
    for _ in range(3000):
        if all(page.locator("result-sheet").is_visible() for page in pages):
            return
        if not any(take_turn(page) for page in pages):
            pages[0].wait_for_timeout(40)
    raise AssertionError("the match did not end")
