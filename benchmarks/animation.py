"""The frame rate of a card table's animations on a slow phone: python -m benchmarks.animation

It plays each animation in Chromium at 390×844, with the CPU slowed four times. Run it on an idle
machine: other work lowers the frame rate.
"""

import argparse
import json
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from playwright.sync_api import Page, sync_playwright

from benchmarks.browser_setup import add_browser_option, serve
from benchmarks.load.options import ROOT
from game.rules.cards import DECK

SLOWDOWN = 4
SCENES = {"deal": "", "pair": "33", "airplane": "333444", "bomb": "3333"}
"""The ranks that each scene plays."""

_RECORD = {
    "game": "doudizhu",
    "setup": {
        "hands": [" ".join(DECK[start : start + 17]) for start in (0, 17, 34)],
        "kitty": " ".join(DECK[51:]),
        "first": 0,
    },
    "moves": ["bid 3"],
}

# Returns the time of each frame in the second that begins with the animation.
_RECORD_FRAMES = """async (isDeal) => {
  if (isDeal) document.querySelector("card-hand").animateDeal();
  else document.querySelector("[data-play]").click();
  const times = [];
  while (times.length < 2 || times[times.length - 1] - times[0] < 1000) {
    const time = await new Promise(requestAnimationFrame);
    if (isDeal || document.querySelector(".trick .last-move")) times.push(time);
  }
  return times;
}"""


class Result(NamedTuple):
    frames_a_second: float
    longest_frame_ms: float
    cpu_ms: float
    """The main thread's time in all, from the tap on."""


def _open_position(page: Page, url: str) -> None:
    page.request.get(f"{url}/accounts/login/")
    token = next(each["value"] for each in page.context.cookies() if each["name"] == "csrftoken")
    form: dict[str, str | float | bool] = {"record": json.dumps(_RECORD), "seat": 0}
    page.goto(
        page.request.post(f"{url}/replay/play", form=form, headers={"X-CSRFToken": token}).url
    )
    page.wait_for_selector("card-hand:not([data-dealing]) button")


def _measure(page: Page, ranks: str) -> Result:
    for rank in ranks:
        page.locator(f"[data-card^='{rank}'][aria-pressed=false]").first.tap()
    page.wait_for_function("() => document.getAnimations().length === 0")
    session = page.context.new_cdp_session(page)
    session.send("Performance.enable", {"timeDomain": "threadTicks"})

    def read_cpu_seconds() -> float:
        metrics = session.send("Performance.getMetrics")["metrics"]
        return float(next(each["value"] for each in metrics if each["name"] == "TaskDuration"))

    session.send("Emulation.setCPUThrottlingRate", {"rate": SLOWDOWN})
    before = read_cpu_seconds()
    times = page.evaluate(_RECORD_FRAMES, not ranks)
    cpu_ms = 1000 * (read_cpu_seconds() - before)
    session.send("Emulation.setCPUThrottlingRate", {"rate": 1})
    session.detach()
    gaps = [later - earlier for earlier, later in pairwise(times)]
    return Result(1000 * len(gaps) / sum(gaps), max(gaps), cpu_ms)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=3, choices=range(1, 21), metavar="N")
    add_browser_option(parser)
    options = parser.parse_args()
    # The computers never reply, so that each animation is measured alone.
    with serve(ROOT, TEAHOUSE_COMPUTER_SECONDS="3600") as port, sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=options.browser, args=["--no-proxy-server"]
        )
        page = browser.new_page(
            viewport={"width": 390, "height": 844}, is_mobile=True, has_touch=True
        )
        print("| Animation | Frames a second | Longest frame | Page's CPU |")
        print("|---|--:|--:|--:|")
        for scene, ranks in SCENES.items():
            results = []
            for _ in range(options.runs):
                _open_position(page, f"http://127.0.0.1:{port}")
                results.append(_measure(page, ranks))
            rate, longest, cpu = map(median, zip(*results, strict=True))
            print(f"| {scene} | {rate:.0f} | {longest:.0f} ms | {cpu:.0f} ms |")


if __name__ == "__main__":
    main()
