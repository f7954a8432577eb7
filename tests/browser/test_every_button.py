"""Taps each control that a page offers twice, and those that the tap brings up in turn."""

from contextlib import suppress

import pytest
from playwright.sync_api import Error, expect

from tests.support.browser import PHONE, button, pick_point
from tests.support.client import play_match
from tests.support.server import Server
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
    const kind = ["[data-card]", "[data-play]", "stone-board", ".speaker", ".me", ".seat button",
      "table-list a", "[data-copy]", "[data-opens=invite]",
    ].find((selector) => node.matches(selector));
    const place = node.closest("dialog, .game")?.id ?? "";
    const name = `${place} ${kind ?? (node.textContent.trim() || node.ariaLabel)}`;
    if (!names.has(name)) node.dataset.named = name;
    names.add(name);
  }
  return [...names];
}"""

_HAS_ARRIVED = """() => !window.isLeaving && document.readyState === "complete"
  && !document.querySelector(".lesson:not(:has(stone-board))")"""

_WATCH_DEPARTURES = """
addEventListener("beforeunload", () => { window.isLeaving = true; });
window.tabsOpened = 0;
addEventListener("click", (event) => {
  if (!event.target.closest("[target=_blank]")) return;
  event.preventDefault();
  tabsOpened += 1;
});"""

_EFFECTS = """() => ({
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
def still_site(tmp_path_factory):
    """Its computers never move, so whatever changes is a tap's doing."""
    variables = {"TEAHOUSE_COMPUTER_SECONDS": "3600", "TEAHOUSE_RATE_LIMITS": "off"}
    with Server(tmp_path_factory.mktemp("still"), **variables) as server:
        yield server


class Visitor:
    def __init__(self, page, shared_server):
        self.page, self.site, self.touch = page, shared_server, TouchInput(page)
        self.tapped = set()
        self._sent = []
        page.add_init_script(_WATCH_DEPARTURES)
        page.on("request", self._note)

    def _note(self, request):
        is_polling = request.url.endswith("/api/quick")
        if request.is_navigation_request() or (request.method == "POST" and not is_polling):
            self._sent.append(request.url)

    def try_everything(self, arrange):
        """Start afresh for each control, and reach it by the taps that first showed it."""
        routes, fresh = [[]], None
        while routes:
            *steps, last = routes.pop() or [None]
            if not fresh or self._effects_once_dialogs_are_closed() != fresh:
                self._reset()
                arrange()
                self._settle()
                fresh, home = self._effects(), self.page.url
            for name in steps:
                self.touch.tap(self._control(name))
                self._settle()
            if last:
                self._tap_twice(last)
            if self.page.url == home and self.page.locator("html:lang(en)").count():
                found = [n for n in self.page.evaluate(_NAME_CONTROLS) if n not in self.tapped]
                self.tapped.update(found)
                routes += [[*steps, last, name] if last else [name] for name in found]

    def _tap_twice(self, name):
        point = self.touch.tap(self._control(name))
        self._settle()
        if self.page.locator("stone-board[data-repeatable]").count() and "stone-board" in name:
            # That only aimed. The tap that confirms is the one that must count once.
            self.touch.tap(point)
            self._settle()
        once = self._effects()
        self.touch.tap(point, after=0.18)
        self._settle()
        assert self._effects() == once, name

    def _control(self, name):
        assert name in self.page.evaluate(_NAME_CONTROLS)
        return self.page.locator(f'[data-named="{name}"]')

    def _effects(self):
        return {**self.page.evaluate(_EFFECTS), "requests": list(self._sent)}

    def _effects_once_dialogs_are_closed(self):
        self.page.locator("dialog[open]").evaluate_all("all => all.map((each) => each.close())")
        return self._effects()

    def _settle(self):
        for _ in range(5):
            # A page that is being replaced cannot be asked.
            with suppress(Error):
                self.page.wait_for_function(_HAS_ARRIVED)
                self.page.wait_for_selector(".banner", state="hidden")
                self.touch.wait_until_idle()
                if self.page.evaluate(_HAS_ARRIVED):
                    return
        raise AssertionError("the page does not come to rest")

    def _reset(self):
        for socket in self.site.sockets:
            socket.close()
        self.site.sockets.clear()
        self.page.context.clear_cookies(name="django_language")
        if self.page.url != "about:blank":
            self.page.evaluate("localStorage.clear()")
        self._sent.clear()

    def arrive_as_a_stranger(self, url):
        # The last page must not go on asking without its cookies.
        self.page.goto("about:blank")
        self.page.context.clear_cookies()
        self.page.goto(url)

    def become_a_guest(self):
        self.page.goto(f"{self.site.url}/t/{self.site.create_guest().open_table()}")
        button(self.page, "Join as a guest").tap()
        expect(button(self.page, "I am ready")).to_be_visible()

    def host(self, others, **terms):
        """Open a table, take its first seat, and return the sockets of those who join."""
        cookies = {cookie["name"]: cookie["value"] for cookie in self.page.context.cookies()}
        code = self.page.request.post(
            f"{self.site.url}/api/tables",
            data={"turn_seconds": 0, "public": False, **terms},
            headers={"X-CSRFToken": cookies["csrftoken"]},
        ).json()["code"]
        self.page.goto(f"{self.site.url}/t/{code}")
        expect(button(self.page, "I am ready")).to_be_visible()
        return [self.site.create_guest().join(code) for _ in range(others)]

    def start(self, others, **terms):
        sockets = self.host(others, **terms)
        for socket in sockets:
            socket.send("ready")
        button(self.page, "I am ready").tap()
        for socket in sockets:
            socket.wait_for_state(lambda state: state["match"])
        return sockets

    def assert_tapped(self, *labels):
        """The search is open-ended, but must not come up short."""
        assert set(labels) <= {name.split(" ", 1)[1] for name in self.tapped}


@pytest.fixture
def visitor(still_site, open_page):
    return Visitor(open_page(PHONE), still_site)


def pass_until_the_page_is_on_turn(sockets):
    while (turn := sockets[0].match["turn"]) != 0:
        before = sockets[0].match["ply"]
        sockets[turn - 1].move("pass")
        for socket in sockets:
            socket.wait_for_state(lambda state, ply=before: state["match"]["ply"] > ply)


def test_every_button_of_a_card_table(visitor):
    page = visitor.page

    def waiting():
        (other,) = visitor.host(1, game="doudizhu")
        other.send("chat", text="hello")
        other.wait_for_frame("chat")

    def bidding():
        sockets = visitor.start(2, game="doudizhu", options={"doubling": True})
        pass_until_the_page_is_on_turn(sockets)
        return sockets

    def answered(sockets, label):
        before = sockets[0].match["ply"]
        button(page, label).tap()
        for socket in sockets:
            socket.wait_for_state(lambda state: state["match"]["ply"] > before)
        pass_until_the_page_is_on_turn(sockets)

    def doubling():
        answered(bidding(), "Bid 3")

    def leading():
        sockets = visitor.start(2, game="doudizhu")
        pass_until_the_page_is_on_turn(sockets)
        answered(sockets, "Bid 3")

    visitor.become_a_guest()
    for arrange in (waiting, bidding, doubling, leading):
        visitor.try_everything(arrange)
    visitor.assert_tapped("Cancel ready", "Report this line", "No bid", "[data-play]", "I am back")


def test_every_button_of_a_board(visitor):
    page = visitor.page

    def after_a_turn_each():
        (other,) = visitor.start(1, game="gomoku")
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
        visitor.start(0, game="wuhu", one_screen=True)

    visitor.become_a_guest()
    # A card table has the same bar.
    visitor.tapped = {" Rules", " Chat", " Settings", " [data-opens=invite]"}
    for arrange in (after_a_turn_each, asked_to_take_back):
        visitor.try_everything(arrange)
    visitor.tapped -= {" Draw", " stone-board", " Play again"}
    visitor.try_everything(on_one_screen)
    visitor.assert_tapped("Accept", "Take back", "Play again", "End in a draw", "stone-board")


def test_every_button_of_the_home_page(visitor):
    visitor.try_everything(lambda: visitor.arrive_as_a_stranger(visitor.site.url))
    visitor.assert_tapped("Play the computer", "Quick match", "Learn", "Open a table")


def test_every_step_and_button_of_a_lesson(visitor):
    page, touch = visitor.page, visitor.touch
    page.goto(visitor.site.url)
    page.get_by_role("link", name="Learn").tap()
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
        visitor.arrive_as_a_stranger(lesson)
        page.evaluate("(step) => history.replaceState({ step }, '')", step)
        page.reload()
        expect(button(page, "Play the computer")).to_be_visible()

    visitor.try_everything(at_the_end)
    visitor.assert_tapped("Play the computer", "Rules")
