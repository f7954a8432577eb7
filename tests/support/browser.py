"""Chromium, and what a person does in it."""

from contextlib import contextmanager

from playwright.sync_api import expect, sync_playwright

from tests.support.client import play_match
from tests.support.server import ROOT
from tests.support.services import find_program

AXE_SCRIPT = ROOT / "node_modules/axe-core/axe.min.js"
# Preloading copies imported style sheets into the page, which our policy forbids.
_RUN = "axe.run({ resultTypes: ['violations'], preload: false })"


def find_axe_violations(page):
    """Return them for the page as it is now, in light and then in dark."""
    if not page.evaluate("'axe' in globalThis"):
        page.evaluate(AXE_SCRIPT.read_text("utf-8"))
    found = []
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        # The admin's colours fade from one scheme to the other.
        page.wait_for_function("() => document.getAnimations().length === 0")
        for fault in page.evaluate(_RUN)["violations"]:
            if fault["impact"] in ("serious", "critical"):
                found += [(page.url, scheme, fault["id"], node["html"]) for node in fault["nodes"]]
    return found


PHONE = {"viewport": {"width": 360, "height": 640}, "is_mobile": True, "has_touch": True}
PHONE_LANDSCAPE = {**PHONE, "viewport": {"width": 844, "height": 390}}
DESKTOP = {"viewport": {"width": 1280, "height": 800}}
PASSWORD = "jasmine-and-oolong"
LAN_NAME = "teahouse.test"
"""Leads to this computer, but is no secure context: a phone on plain HTTP."""

_MAC_CHROME = "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome"
_ARGUMENTS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-software-rasterizer",
    "--disable-sync",
    "--no-first-run",
    "--no-proxy-server",
    f"--host-resolver-rules=MAP {LAN_NAME} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]

_OUT_OF_SIGHT = """() => {
  const scrolls = (node) => node.scrollHeight > node.clientHeight + 1;
  const isOutside = (node) => {
    const box = node.getBoundingClientRect();
    return box.left < 0 || box.top < 0 || box.right > innerWidth || box.bottom > innerHeight;
  };
  const isCovered = (node) => {
    const box = node.getBoundingClientRect();
    const top = document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2);
    return box.width > 0 && !node.contains(top);
  };
  return [
    ...[...document.querySelectorAll(".seat, :is(.controls, .extras) > button")].filter(isCovered),
    ...[...document.querySelectorAll("html, .felt, .panel")].filter(scrolls),
    ...[...document.querySelectorAll(".felt :is(.seat, .card, .board, button)")].filter(isOutside),
  ].map((node) => node.outerHTML.slice(0, 80));
}"""

# Pages ignore the second half of a double tap, and a test presses faster than any person.
# `finger.py` takes the pause back to make a real double tap.
_PAUSE_BEFORE_EACH_PRESS = """
const stamp = Object.getOwnPropertyDescriptor(Event.prototype, "timeStamp").get;
const paused = () => Number(sessionStorage.getItem("paused"));
for (const type of ["pointerdown", "keydown"]) {
  addEventListener(type, () => sessionStorage.setItem("paused", paused() + 1000), true);
}
Object.defineProperty(Event.prototype, "timeStamp", {
  get() { return stamp.call(this) + paused(); },
});"""

expect.set_options(timeout=20_000)


@contextmanager
def launch_chromium():
    path = find_program("chromium", "chromium-browser", "google-chrome", "chrome", _MAC_CHROME)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=_ARGUMENTS)


def new_page(browser, device, **options):
    """Open a page with its own cookies. Each press in it seems to follow a pause."""
    context = browser.new_context(**device, **options)
    context.add_init_script(_PAUSE_BEFORE_EACH_PRESS)
    return context.new_page()


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def _has_touch(page):
    return page.evaluate("navigator.maxTouchPoints") > 0


def press(page, target):
    return target.tap() if _has_touch(page) else target.click()


def assert_fits(page):
    """Nothing scrolls, and nothing that matters is cut off."""
    page.wait_for_function("() => !document.querySelector('.flourish, [data-dealing]')")
    page.wait_for_timeout(300)
    assert page.evaluate(_OUT_OF_SIGHT) == []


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


def open_table(page, url, game, preset=None, company="Open a table", **details):
    page.goto(url)
    page.click(f"#{game} a[href^='/new/']")
    if preset:
        page.get_by_role("radio", name=preset).check()
    page.click("summary")
    for name, value in details.items():
        page.select_option(f"[name={name}]", value)
    button(page, company).click()
    expect(page.locator(".seat").first).to_be_visible()


def pick_point(page, point):
    """Tap or click a point that is drawn, or any point by its name."""
    page.locator("stone-board").evaluate("(board) => board.scrollIntoView({ block: 'nearest' })")
    box = page.locator("stone-board .lines").bounding_box()
    cells = page.locator("stone-board .coordinate").count() // 2 - 1
    x = box["x"] + box["width"] * (ord(point[0]) - ord("a")) / cells
    y = box["y"] + box["height"] * (1 - (int(point[1:]) - 1) / cells)
    if not _has_touch(page):
        page.mouse.click(x, y)
        return
    page.touchscreen.tap(x, y)
    if box["width"] / cells < 30:
        expect(page.locator(f".aim[data-point={point}]")).to_be_attached()
        page.touchscreen.tap(x, y)


def points_to_pick(page):
    """Follow the hint, but lose a Gomoku match on purpose: hint against computer takes minutes."""
    points = "all => all.map((mark) => mark.dataset.point)"
    hinted = page.locator("stone-board .hint")
    expect(hinted.first).to_be_attached()
    taken = page.locator("[data-game=gomoku] stone-board .stone:not(.ghost)").evaluate_all(points)
    if len(taken) < 20:
        return hinted.evaluate_all(points)
    far_flung = (f"{column}{row}" for row in (1, 15, 3, 13) for column in "adglo")
    return [next(point for point in far_flung if point not in taken)]


def hinted_button(page):
    """Wait for a hint at cards, and return the button that follows it."""
    hinted = page.locator("card-table .controls .primary:enabled")
    expect(hinted).to_have_count(1)
    return hinted


def take_turn(page):
    """Click through one move if it is this page's turn, by its hint, and tell whether it was."""
    if page.locator("stone-board").count():
        return _take_turn_at_a_board(page)
    choices = page.locator("card-table .controls button:enabled")
    if page.locator("card-table .controls:not(:has([data-hint])) [data-play]").count():
        _pass_or_lead_one_card(page)
    elif not choices.count():
        return False
    elif page.locator("[data-play]").count():
        press(page, page.locator("[data-hint]"))
        press(page, hinted_button(page))
    else:
        press(page, choices.last)
    return True


def _pass_or_lead_one_card(page):
    """A rated match has no hints."""
    if page.locator("[data-move=pass]").count():
        press(page, page.locator("[data-move=pass]"))
    else:
        press(page, page.locator("card-hand button").last)
        press(page, page.locator("[data-play]"))
    expect(page.locator("[data-play]")).to_have_count(0)


def _take_turn_at_a_board(page):
    if not page.title().startswith("●"):
        return False
    calls = page.locator("stone-table .controls .primary")
    if calls.count():
        press(page, calls.first)
        expect(calls).to_have_count(0)
        return True
    press(page, page.locator("[data-hint]"))
    for point in points_to_pick(page):
        pick_point(page, point)
    expect(page.locator("stone-board .hint")).to_have_count(0)
    return True


def play_to_the_end(pages, move=take_turn):
    for _ in range(3000):
        if all(page.locator("result-sheet").is_visible() for page in pages):
            return
        if not any(move(page) for page in pages):
            pages[0].wait_for_timeout(40)
    raise AssertionError("the match did not end")


def seat_page_as_landlord(page, server):
    """Seat the page with two guests who pass until it has bid 3."""
    guests = [server.create_guest(), server.create_guest()]
    code = guests[0].open_table(turn_seconds=0)
    sockets = [guest.join(code) for guest in guests]
    page.goto(f"{server.url}/t/{code}")
    button(page, "Join as a guest").click()
    for socket in sockets:
        socket.send("ready")
    button(page, "I am ready").click()
    for socket in sockets:
        socket.wait_for_state(lambda state: state["match"])
    play_match(sockets, lambda view: "pass", plies=2 - sockets[0].match["turn"])
    button(page, "Bid 3").click()
    expect(page.locator("card-hand button")).to_have_count(20)
    return sockets
