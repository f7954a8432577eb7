"""Remake the README's pictures from real matches, and the home-screen icons from the teapot.

Run `.venv/bin/python -m tests.screenshots`.
"""

import io
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import expect

from tests.support.browser import (
    DESKTOP,
    PHONE,
    is_on_turn,
    launch_chromium,
    new_page,
    take_turn,
    wait_for_hinted_button,
    wait_for_layout,
    wait_for_turn,
)
from tests.support.server import ROOT, Server
from tests.support.services import wait_until

TALL_PHONE = {**PHONE, "viewport": {"width": 390, "height": 780}, "device_scale_factor": 1.25}


def save(page, name):
    wait_for_layout(page)
    picture = Image.open(io.BytesIO(page.screenshot())).convert("RGB")
    picture.save(ROOT / f"docs/pictures/{name}.webp", quality=88)


def start(browser, server, game, device, locale, **options):
    page = new_page(browser, device, locale=locale, **options)
    page.goto(server.url)
    page.click(f"#{game} .primary")
    wait_for_turn(page)
    return page


def play_until(page, is_reached):
    """Follow the hints, through as many matches as it takes."""
    result = page.locator("result-sheet")
    while True:
        wait_until(lambda: is_on_turn(page) or result.is_visible())
        wait_for_layout(page)
        if is_reached():
            return
        if result.is_visible():
            page.click("table-controls .primary")
            expect(result).to_be_hidden()
        else:
            take_turn(page)


def show_a_play_to_beat(page):
    def has_a_long_play_to_beat():
        lengths = [page.locator(cards).count() for cards in (".trick .card", "card-hand button")]
        return page.locator("[data-play]").count() and lengths[0] > 3 and lengths[1] > 11

    play_until(page, has_a_long_play_to_beat)
    page.click("[data-hint]")
    wait_for_hinted_button(page)


def show_a_win(page):
    play_until(page, page.locator("result-sheet[data-mood=won]").is_visible)
    expect(page.locator("result-sheet .balance")).to_be_visible()


def show_a_middle_game(page):
    play_until(page, lambda: page.locator("stone-board .stone").count() >= 18)


def draw_icons(browser):
    teapot = (ROOT / "static/img/avatars/teapot.svg").read_text()
    for size in (192, 512):
        page = browser.new_page(viewport={"width": size, "height": size})
        # The margin is the part that a phone may crop.
        page.set_content(f'<body style="margin: 0; padding: 8vw; background: #f3e3c3">{teapot}')
        page.screenshot(path=ROOT / f"static/img/icons/{size}.png")


if __name__ == "__main__":
    with (
        tempfile.TemporaryDirectory() as data,
        Server(Path(data), TEAHOUSE_COMPUTER_SECONDS="0.02", TEAHOUSE_SEARCH="on") as server,
        launch_chromium() as browser,
    ):
        draw_icons(browser)
        home = new_page(browser, TALL_PHONE, locale="en")
        home.goto(server.url)
        save(home, "home")
        for game, device, locale, scheme, arrange in (
            ("doudizhu", TALL_PHONE, "zh-CN", "light", show_a_play_to_beat),
            ("bigtwo", TALL_PHONE, "zh-TW", "light", show_a_win),
            ("wuhu", TALL_PHONE, "en", "dark", show_a_middle_game),
            ("gomoku", DESKTOP, "en", "light", show_a_middle_game),
        ):
            page = start(browser, server, game, device, locale, color_scheme=scheme)
            arrange(page)
            save(page, game)
            page.context.close()
