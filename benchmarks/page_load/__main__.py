"""Prints a table of how soon each page opens, on a first and on a second visit."""

import argparse
from collections import defaultdict
from contextlib import ExitStack
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser, sync_playwright

from benchmarks.browser_setup import add_browser_option, serve
from benchmarks.load.options import ROOT
from benchmarks.page_load.slow_line import SlowLine
from benchmarks.page_load.visits import Visit, measure_visit, seat_guest

BITS_PER_SECOND = 1_600_000
ROUND_TRIP_SECONDS = 0.15
PAGES = {"Dou Dizhu table": "doudizhu", "Gomoku table": "gomoku", "home": None}


def main() -> None:
    options = _parse_arguments()
    checkouts = {"this": ROOT} | ({"baseline": options.baseline} if options.baseline else {})
    visits: defaultdict[tuple[str, str, str], list[Visit]] = defaultdict(list)
    with ExitStack() as stack:
        ports = {name: stack.enter_context(serve(path)) for name, path in checkouts.items()}
        chromium = stack.enter_context(sync_playwright()).chromium
        browser = chromium.launch(executable_path=options.browser, args=["--no-proxy-server"])
        for page, game in PAGES.items():
            for _ in range(options.runs):
                for name, port in ports.items():
                    first, second = _visit_twice(browser, port, game)
                    visits[page, "first", name].append(first)
                    visits[page, "second", name].append(second)
    print("| Page | Visit | Checkout | Socket open | Drawn | Requests | KiB |")
    print("|---|---|---|--:|--:|--:|--:|")
    for labels, runs in sorted(visits.items()):
        figures = (
            f"{median(run.socket_seconds for run in runs):.2f} s",
            f"{median(run.drawn_seconds for run in runs):.2f} s",
            f"{median(len(run.requests) for run in runs):.0f}",
            f"{median(run.kibibytes for run in runs):.0f}",
        )
        print(f"| {' | '.join((*labels, *figures))} |")


def _parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser("python -m benchmarks.page_load", description=__doc__)
    parser.add_argument("--baseline", type=Path, metavar="PATH", help="another checkout to measure")
    parser.add_argument("--runs", type=int, default=5, metavar="N", help="default: 5")
    add_browser_option(parser)
    options = parser.parse_args()
    if options.baseline and not (options.baseline / "manage.py").is_file():
        parser.error(f"{options.baseline} is not a checkout of Teahouse")
    if options.runs < 1:
        parser.error("--runs takes a number from 1 up")
    return options


def _visit_twice(browser: Browser, port: int, game: str | None) -> tuple[Visit, Visit]:
    """Visit a table of this game, or else the home page, with a cache that starts empty."""
    with (
        browser.new_context(
            viewport={"width": 390, "height": 844}, is_mobile=True, has_touch=True, locale="zh-CN"
        ) as context,
        seat_guest(context, f"http://127.0.0.1:{port}", game or "doudizhu") as table,
        SlowLine(port, BITS_PER_SECOND, ROUND_TRIP_SECONDS) as line,
    ):
        path = table if game else "/"
        return measure_visit(context, line, path), measure_visit(context, line, path)


if __name__ == "__main__":
    main()
