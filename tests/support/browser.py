"""Launch Chromium, and act in it as a person does."""

from contextlib import contextmanager

from playwright.sync_api import expect, sync_playwright

from tests.support.client import play_match
from tests.support.server import ROOT
from tests.support.services import find_program, wait_until

PHONE = {"viewport": {"width": 360, "height": 640}, "is_mobile": True, "has_touch": True}
PHONE_LANDSCAPE = {**PHONE, "viewport": {"width": 844, "height": 390}}
DESKTOP = {"viewport": {"width": 1280, "height": 800}}
PASSWORD = "jasmine-and-oolong"
LAN_NAME = "teahouse.test"
"""A host name for this computer that is not a secure context, as for a phone on plain HTTP."""
AXE_SCRIPT = ROOT / "node_modules/axe-core/axe.min.js"

_COMPANY_BY_BUTTON = {
    "Open a table": "friends",
    "Play the computer": "computer",
    "Two on this screen, for no points": "one_screen",
}

# The headless shell comes first: it opens a page with half the CPU of the whole browser.
_PROGRAMS = [
    "chromium-headless-shell",
    "chromium",
    "chromium-browser",
    "google-chrome",
    "chrome",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
]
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

# Resolves once a resize has been drawn and every animation that has an end has ended.
_WAIT_FOR_LAYOUT = """async () => {
  const ends = (animation) => animation.effect.getComputedTiming().endTime < Infinity;
  const isRunning = (animation) => animation.playState === "running" && ends(animation);
  for (let stillFrames = 0; stillFrames < 3; ) {
    await new Promise(requestAnimationFrame);
    stillFrames = document.getAnimations().some(isRunning) ? 0 : stillFrames + 1;
  }
}"""

_FIND_CUT_OFF_ELEMENTS = """() => {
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
  const all = (selector) => [...document.querySelectorAll(selector)];
  return [
    ...all(".seat, :is(.controls, .hand-options) > button").filter(isCovered),
    ...all("html, .play-area, .panel").filter(scrolls),
    ...all(".play-area :is(.seat, .card, .board, button):not(move-list *)").filter(isOutside),
  ].map((node) => node.outerHTML.slice(0, 80));
}"""

# Adds a second to the time of each press. Pages ignore the second tap of a double tap, and a test
# presses faster than any person. `touch.py` subtracts the second to make a real double tap.
_PAUSE_BEFORE_EACH_PRESS = """
const stamp = Object.getOwnPropertyDescriptor(Event.prototype, "timeStamp").get;
const paused = () => Number(sessionStorage.getItem("paused"));
for (const type of ["pointerdown", "keydown"]) {
  addEventListener(type, () => sessionStorage.setItem("paused", paused() + 1000), true);
}
Object.defineProperty(Event.prototype, "timeStamp", {
  get() { return stamp.call(this) + paused(); },
});"""

# Preloading would copy imported style sheets into the page, which the security policy forbids.
_RUN_AXE = "axe.run({ resultTypes: ['violations'], preload: false })"

expect.set_options(timeout=20_000)


@contextmanager
def launch_chromium():
    path = find_program(*_PROGRAMS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=_ARGUMENTS)


def new_page(browser, device, **options):
    """Open a page with its own cookies, in which no two presses count as a double tap."""
    context = browser.new_context(**device, **options)
    context.add_init_script(_PAUSE_BEFORE_EACH_PRESS)
    return context.new_page()


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def stones(page):
    return page.locator("stone-board .stone:not(.ghost)")


def _has_touch(page):
    return page.evaluate("navigator.maxTouchPoints") > 0


def press(page, target):
    return target.tap() if _has_touch(page) else target.click()


def is_on_turn(page):
    return page.title().startswith("●")


def wait_for_turn(page):
    page.wait_for_function("() => document.title.startsWith('●')")


def wait_for_layout(page):
    """Wait until the deal and every other passing effect are over."""
    page.wait_for_function("() => !document.querySelector('.flourish, [data-dealing]')")
    page.evaluate(_WAIT_FOR_LAYOUT)


def assert_fits(page):
    """Assert that nothing scrolls, and that no seat, card or button is cut off or covered."""
    wait_for_layout(page)
    cut_off = page.evaluate(_FIND_CUT_OFF_ELEMENTS)
    assert not cut_off, cut_off


def assert_fits_every_size(page):
    for device in (PHONE_LANDSCAPE, DESKTOP, PHONE):
        page.set_viewport_size(device["viewport"])
        assert_fits(page)


def find_axe_violations(page):
    """Return the page's serious accessibility violations, in the light and the dark scheme."""
    if not page.evaluate("'axe' in globalThis"):
        page.evaluate(AXE_SCRIPT.read_text("utf-8"))
    found = []
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        # The admin's colours fade from one scheme to the other.
        page.wait_for_function("() => document.getAnimations().length === 0")
        for rule in page.evaluate(_RUN_AXE)["violations"]:
            if rule["impact"] in ("serious", "critical"):
                found += [(page.url, scheme, rule["id"], node["html"]) for node in rule["nodes"]]
    return found


def register(page, url, name):
    page.goto(f"{url}/accounts/signup/")
    page.fill("[name=username]", name)
    page.fill("[name=password1]", PASSWORD)
    page.fill("[name=password2]", PASSWORD)
    page.click("[type=submit]")
    expect(page.locator(".site-header")).to_contain_text(name)


def open_table(page, url, game, preset=None, submit="Open a table", **fields):
    """Fill in and send the table form whose button has the label `submit`."""
    page.goto(f"{url}/new/{game}/?with={_COMPANY_BY_BUTTON[submit]}")
    if preset:
        page.get_by_role("radio", name=preset).check()
    page.locator(".new-table details").evaluate_all("all => all.forEach(d => d.open = true)")
    for name, value in fields.items():
        if page.locator(f"select[name={name}]").count():
            page.select_option(f"[name={name}]", value)
        elif page.locator(f"[type=radio][name={name}]").count():
            page.check(f"[name={name}][value={value}]")
        else:
            page.fill(f"[name={name}]", value)
    button(page, submit).click()
    expect(page.locator(".seat").first).to_be_visible()


def seat_page_as_landlord(page, server):
    """Seat the page with two guests who pass, make it bid 3, and return the guests' sockets."""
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


def cards_in_hand(page):
    expect(page.locator("card-hand button").first).to_be_visible()
    return page.locator("card-hand button").evaluate_all("all => all.map(b => b.dataset.card)")


def pick_point(page, point):
    """Tap or click a point of the board, such as `h8`. A small one takes two taps."""
    page.locator("stone-board").evaluate("(board) => board.scrollIntoView({ block: 'nearest' })")
    box = page.locator("stone-board .grid-lines").bounding_box()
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


def choose_points(page):
    """Wait for a hint on a board, and return the points to pick.

    After 20 Gomoku stones it loses on purpose, as the hint against the computer takes minutes.
    """
    read_points = "all => all.map((mark) => mark.dataset.point)"
    hinted = page.locator("stone-board .hint")
    expect(hinted.first).to_be_attached()
    gomoku_stones = page.locator("[data-game=gomoku]").locator(stones(page))
    if len(taken := gomoku_stones.evaluate_all(read_points)) < 20:
        return hinted.evaluate_all(read_points)
    scattered = (f"{column}{row}" for row in (1, 15, 3, 13) for column in "adglo")
    return [next(point for point in scattered if point not in taken)]


def wait_for_hinted_button(page):
    """Wait for a hint at cards, and return the button that plays it."""
    hinted = page.locator("card-table .controls .primary:enabled")
    expect(hinted).to_have_count(1)
    return hinted


def take_turn(page):
    """Play the hinted move if it is this page's turn, and return whether it was."""
    if page.locator("stone-board").count():
        return _take_turn_on_board(page)
    # Finding and pressing are one step, as this button may press itself at any moment.
    if page.locator("[data-automatic]:enabled").evaluate_all("all => all.map((b) => b.click())"):
        return True
    choices = page.locator("card-table .controls button:enabled")
    if page.locator("card-table .controls:not(:has([data-hint])) [data-play]").count():
        _pass_or_lead_one_card(page)
    elif not choices.count():
        return False
    elif page.locator("[data-play]").count():
        press(page, page.locator("[data-hint]"))
        press(page, wait_for_hinted_button(page))
    else:
        press(page, choices.last)
    return True


def _pass_or_lead_one_card(page):
    """Move without a hint, as a rated match has none."""
    if page.locator("[data-move=pass]").count():
        press(page, page.locator("[data-move=pass]"))
    else:
        while (lifted := page.locator("card-hand [aria-pressed=true]")).count():
            lifted.last.press("Space")
        press(page, page.locator("card-hand button").last)
        press(page, page.locator("[data-play]"))
    expect(page.locator("[data-play]")).to_have_count(0)


def _take_turn_on_board(page):
    if not is_on_turn(page):
        return False
    calls = page.locator("stone-table .controls .primary")
    if calls.count():
        press(page, calls.first)
        expect(calls).to_have_count(0)
        return True
    press(page, page.locator("[data-hint]"))
    for point in choose_points(page):
        pick_point(page, point)
    expect(page.locator("stone-board .hint")).to_have_count(0)
    return True


def play_to_the_end(pages, move=take_turn):
    def is_over():
        return all(page.locator("result-sheet").is_visible() for page in pages)

    for _ in range(1000):
        wait_until(lambda: is_over() or any(move(page) for page in pages))
        if is_over():
            return
    raise AssertionError("the match did not end")
