"""Double-tap every control of a page, and those that it reveals: each must act only once."""

from contextlib import suppress

import pytest
from playwright.sync_api import Error, expect

from tests.support.browser import (
    PHONE,
    button,
    pick_point,
)
from tests.support.client import play_match
from tests.support.server import Server
from tests.support.services import wait_until
from tests.support.touch import TouchInput

pytestmark = pytest.mark.slow

# Gives each control a name that is the same in every deal, and returns the names.
_NAME_CONTROLS = """() => {
  const within = document.querySelector("dialog[open]") ?? document;
  const all = within.querySelectorAll("a[href], button:enabled, label, summary, stone-board");
  const names = new Set();
  for (const node of document.querySelectorAll("[data-named]")) delete node.dataset.named;
  for (const node of all) {
    if (!node.getClientRects().length || node.control?.matches("select, :read-write")) continue;
    const kind = ["[data-card]", "[data-play]", "stone-board", ".sender", ".current-user",
      ".befriend", ".seat button", "table-list a", "[data-copy]", "[data-opens=invite]",
      "move-list button",
    ].find((selector) => node.matches(selector));
    const place = node.closest("dialog, .game")?.id ?? "";
    const name = `${place} ${kind ?? (node.textContent.trim() || node.ariaLabel)}`;
    if (!names.has(name)) node.dataset.named = name;
    names.add(name);
  }
  return [...names];
}"""

_IS_LOADED = """() => !window.isLeaving && document.readyState === "complete"
  && !document.querySelector(".lesson:not(:has(stone-board))")"""

_TRACK_NAVIGATION = """
addEventListener("beforeunload", () => { window.isLeaving = true; });
window.tabsOpened = 0;
addEventListener("click", (event) => {
  if (!event.target.closest("[target=_blank]")) return;
  event.preventDefault();
  tabsOpened += 1;
});"""

_READ_EFFECTS = """() => ({
  address: location.href,
  commands,
  tabsOpened,
  dialogs: [...document.querySelectorAll("dialog[open], details[open]")].map((node) => node.id),
  switches: [...document.querySelectorAll("input, [aria-pressed], [aria-expanded]")].map(
    (node) => [node.checked, node.ariaPressed, node.ariaExpanded]),
  stored: localStorage.getItem("teahouse"),
  lesson: document.querySelector(".lesson [role=status]")?.textContent,
})"""


@pytest.fixture(scope="module")
def paused_server(make_data_folder):
    """A server whose computers never move, so that only a tap changes anything."""
    variables = {"TEAHOUSE_COMPUTER_SECONDS": "3600", "TEAHOUSE_RATE_LIMITS": "off"}
    with Server(make_data_folder(), **variables) as server:
        yield server


class ButtonCrawler:
    def __init__(self, page, server):
        self.page, self.server, self.touch = page, server, TouchInput(page)
        self.tapped = set()
        self._requests = []
        page.add_init_script(_TRACK_NAVIGATION)
        page.on("request", self._record_request)

    def _record_request(self, request):
        is_polling = request.url.endswith("/api/quick")
        if request.is_navigation_request() or (request.method == "POST" and not is_polling):
            self._requests.append(request.url)

    def double_tap_every_control(self, arrange):
        """Test each control from the state that `arrange` sets up, by the taps that reveal it."""
        routes, fresh = [[]], None
        while routes:
            *steps, last = routes.pop() or [None]
            if not fresh or self._close_dialogs_and_read_effects() != fresh:
                self._reset()
                arrange()
                self._wait_until_idle()
                fresh, home = self._read_effects(), self.page.url
            for name in steps:
                self.touch.tap(self._find_control(name))
                self._wait_until_idle()
            if last:
                self._assert_second_tap_is_ignored(last)
            if self.page.url == home and self.page.locator("html:lang(en)").count():
                found = [n for n in self.page.evaluate(_NAME_CONTROLS) if n not in self.tapped]
                self.tapped.update(found)
                routes += [[*steps, last, name] if last else [name] for name in found]

    def _assert_second_tap_is_ignored(self, name):
        point = self.touch.tap(self._find_control(name))
        self._wait_until_idle()
        if self.page.locator("stone-board[data-repeatable]").count() and "stone-board" in name:
            # That tap only aimed. It is the confirming tap that must count once.
            self.touch.tap(point)
            self._wait_until_idle()
        once = self._read_effects()
        self.touch.tap(point, after=0.18)
        self._wait_until_idle()
        assert self._read_effects() == once, name

    def _find_control(self, name):
        # Some dialogs fetch their rows after they open.
        wait_until(lambda: name in self.page.evaluate(_NAME_CONTROLS))
        return self.page.locator(f'[data-named="{name}"]')

    def _read_effects(self):
        return {**self.page.evaluate(_READ_EFFECTS), "requests": list(self._requests)}

    def _close_dialogs_and_read_effects(self):
        self.page.locator("dialog[open]").evaluate_all("all => all.map((each) => each.close())")
        return self._read_effects()

    def _wait_until_idle(self):
        for _ in range(5):
            # Playwright raises while the page is being replaced.
            with suppress(Error):
                self.page.wait_for_function(_IS_LOADED)
                self.page.wait_for_selector(".banner", state="hidden")
                self.touch.wait_until_idle()
                if self.page.evaluate(_IS_LOADED):
                    return
        raise AssertionError("the page never became idle")

    def _reset(self):
        for socket in self.server.sockets:
            socket.close()
        self.server.sockets.clear()
        self.page.context.clear_cookies(name="django_language")
        if self.page.url != "about:blank":
            self.page.evaluate("localStorage.clear()")
        self._requests.clear()

    def open_without_cookies(self, url):
        # Leave first, or the last page would keep polling without its cookies.
        self.page.goto("about:blank")
        self.page.context.clear_cookies()
        self.page.goto(url)

    def become_a_guest(self):
        self.page.goto(f"{self.server.url}/t/{self.server.create_guest().open_table()}")
        button(self.page, "Join as a guest").tap()
        expect(button(self.page, "I am ready")).to_be_visible()

    def open_table(self, others, **terms):
        """Open a table, take its first seat, and return the sockets of those who join."""
        cookies = {cookie["name"]: cookie["value"] for cookie in self.page.context.cookies()}
        code = self.page.request.post(
            f"{self.server.url}/api/tables",
            data={"turn_seconds": 0, "public": False, **terms},
            headers={"X-CSRFToken": cookies["csrftoken"]},
        ).json()["code"]
        self.page.goto(f"{self.server.url}/t/{code}")
        expect(button(self.page, "I am ready")).to_be_visible()
        return [self.server.create_guest().join(code) for _ in range(others)]

    def start_match(self, others, **terms):
        sockets = self.open_table(others, **terms)
        for socket in sockets:
            socket.send("ready")
        button(self.page, "I am ready").tap()
        for socket in sockets:
            socket.wait_for_state(lambda state: state["match"])
        return sockets

    def assert_tapped(self, *labels):
        """Assert that the crawl reached these controls, so that an empty crawl cannot pass."""
        assert set(labels) <= {name.split(" ", 1)[1] for name in self.tapped}


@pytest.fixture
def crawler(paused_server, open_page):
    return ButtonCrawler(open_page(PHONE), paused_server)


def pass_until_the_page_is_on_turn(sockets):
    while (turn := sockets[0].match["turn"]) != 0:
        before = sockets[0].match["ply"]
        sockets[turn - 1].move("pass")
        for socket in sockets:
            socket.wait_for_state(lambda state, ply=before: state["match"]["ply"] > ply)


def test_every_button_of_a_card_table(crawler):
    page = crawler.page

    def waiting():
        (other,) = crawler.open_table(1, game="doudizhu")
        other.send("chat", text="hello")
        other.wait_for_frame("chat")

    def bidding():
        sockets = crawler.start_match(2, game="doudizhu", options={"doubling": True})
        pass_until_the_page_is_on_turn(sockets)
        return sockets

    def tap_and_wait_for_turn(sockets, label):
        before = sockets[0].match["ply"]
        button(page, label).tap()
        for socket in sockets:
            socket.wait_for_state(lambda state: state["match"]["ply"] > before)
        pass_until_the_page_is_on_turn(sockets)

    def doubling():
        tap_and_wait_for_turn(bidding(), "Bid 3")

    def leading():
        sockets = crawler.start_match(2, game="doudizhu")
        pass_until_the_page_is_on_turn(sockets)
        tap_and_wait_for_turn(sockets, "Bid 3")

    crawler.become_a_guest()
    for arrange in (waiting, bidding, doubling, leading):
        crawler.double_tap_every_control(arrange)
    crawler.assert_tapped("Cancel ready", "Report this line", "No bid", "[data-play]", "I am back")


def test_every_button_of_a_board(crawler):
    page = crawler.page

    def after_a_turn_each():
        (other,) = crawler.start_match(1, game="gomoku")
        expect(button(page, "Hint")).to_be_enabled()
        pick_point(page, "a1")
        other.wait_for_state(lambda state: state["match"]["ply"] == 1)
        play_match([other, other], lambda view: "o15", plies=1)
        return other

    def asked_to_take_back():
        other = after_a_turn_each()
        other.send("offer", what="takeback")
        other.wait_until_idle()

    def on_one_screen():
        crawler.start_match(0, game="wuhu", one_screen=True)

    crawler.become_a_guest()
    # The card table's test covers the top bar.
    crawler.tapped = {" Rules", " Chat", " Settings", " [data-opens=invite]"}
    for arrange in (after_a_turn_each, asked_to_take_back):
        crawler.double_tap_every_control(arrange)
    crawler.tapped -= {" Draw", " stone-board", " Play again"}
    crawler.double_tap_every_control(on_one_screen)
    crawler.assert_tapped("Accept", "Take back", "Play again", "End in a draw", "stone-board")


def test_every_button_of_the_home_page(crawler):
    crawler.double_tap_every_control(lambda: crawler.open_without_cookies(crawler.server.url))
    crawler.assert_tapped("Play the computer", "Quick match", "Learn", "Open a table")


def test_every_step_and_button_of_a_lesson(crawler):
    page, touch = crawler.page, crawler.touch
    page.goto(crawler.server.url)
    page.locator("#wuhu").get_by_role("link", name="Learn").tap()
    progress, rings = page.locator("progress"), page.locator("stone-board .hint")
    expect(progress).to_have_attribute("value", "1")
    lesson = page.url
    for step in range(1, int(progress.get_attribute("max"))):
        expect(progress).to_have_attribute("value", str(step))
        for target in rings.all() or [button(page, "Go on")]:
            touch.double_tap(target)
        assert page.url == lesson
        assert "Follow the green ring" not in page.locator(".lesson").inner_text()

    def at_the_end():
        crawler.open_without_cookies(lesson)
        page.evaluate("(step) => history.replaceState({ step }, '')", step)
        page.reload()
        expect(button(page, "Play the computer")).to_be_visible()

    crawler.double_tap_every_control(at_the_end)
    crawler.assert_tapped("Play the computer", "Rules")
