"""Seats a guest in a match, and measures their browser's visits to a page."""

import json
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass

from playwright.sync_api import BrowserContext
from websockets.sync.client import connect

from benchmarks.page_load.slow_line import SlowLine
from game.rules import GAMES

_IDLE_MS = 700
"""A page has finished loading when the line has had no new request or byte for this long."""

_RECORD_TIMES = """
globalThis.times = {};
globalThis.WebSocket = class extends WebSocket {
  constructor(url) {
    super(url);
    this.addEventListener("open", () => { times.socket ??= performance.now(); });
  }
};
const watch = () => {
  const isTable = location.pathname.startsWith("/t/");
  if (document.querySelector(isTable ? "card-hand button, stone-board svg" : "main a")) {
    requestAnimationFrame(() => { times.drawn = performance.now(); });
  } else requestAnimationFrame(watch);
};
watch();"""


@dataclass(frozen=True, slots=True)
class Visit:
    socket_seconds: float
    drawn_seconds: float
    requests: list[str]
    kibibytes: float


@contextmanager
def seat_guest(context: BrowserContext, url: str, game: str) -> Iterator[str]:
    """Log the browser in as a guest who is in a match, and yield its path. No page is loaded."""
    api, rules = context.request, GAMES[game]
    seats = rules.seats({option.name: option.default for option in rules.options})
    tokens = [api.post(f"{url}/api/guests", data={}).json()["token"] for _ in range(seats - 1)]
    others = [{"Authorization": f"Bearer {token}"} for token in tokens]
    terms = {"game": game, "turn_seconds": 0}
    code = api.post(f"{url}/api/tables", data=terms, headers=others[0]).json()["code"]

    def read_cookies() -> dict[str, str]:
        return {cookie["name"]: cookie["value"] for cookie in context.cookies()}

    api.get(f"{url}/t/{code}")
    api.post(f"{url}/t/{code}", form={"csrfmiddlewaretoken": read_cookies()["csrftoken"]})
    own = {"Cookie": f"sessionid={read_cookies()['sessionid']}", "Origin": url}
    address = f"{url.replace('http', 'ws', 1)}/ws/tables/{code}"
    with ExitStack() as stack:
        for headers in [*others, own]:
            socket = connect(address, additional_headers=headers, proxy=None, max_queue=None)
            stack.enter_context(socket).send(json.dumps({"type": "ready", "ready": True}))
        while not json.loads(socket.recv(30)).get("match"):
            pass
        socket.close()
        yield f"/t/{code}"


def measure_visit(context: BrowserContext, line: SlowLine, path: str) -> Visit:
    """Open the page in a new tab, with no connection left from an earlier visit."""
    line.reset()
    with context.new_page() as page:
        page.add_init_script(_RECORD_TIMES)
        page.goto(line.url + path)
        page.wait_for_function("() => times.socket && times.drawn")
        counts = None
        while counts != (counts := (len(line.requests), line.bytes_received)):
            page.wait_for_timeout(_IDLE_MS)
        times = page.evaluate("times")
        kibibytes = line.bytes_received / 1024
        return Visit(times["socket"] / 1000, times["drawn"] / 1000, [*line.requests], kibibytes)
