"""Remake the README's pictures from real matches, and the home-screen icons from the teapot.

Run `.venv/bin/python -m tests.screenshots`.
"""

import tempfile
from pathlib import Path

from game.rules import GAMES
from tests.support.browser import (
    PHONE,
    launch_chromium,
    take_turn,
    wait_for_hinted_button,
    wait_for_layout,
    wait_for_turn,
)
from tests.support.server import ROOT, Server
from tests.support.touch import TouchInput

LANGUAGES = {"doudizhu": "zh-CN", "bigtwo": "zh-TW", "gomoku": "en", "wuhu": "en"}


def play_into_the_middle(page, touch, game):
    def play_one_turn():
        take_turn(page)
        touch.wait_until_idle()
        wait_for_turn(page)

    wait_for_turn(page)
    if GAMES[game].is_board_game:
        for _ in range(9):
            play_one_turn()
    else:
        played_cards = page.locator(".last-move .card")
        while not (page.locator("[data-play]").count() and played_cards.count() > 1):
            play_one_turn()
        page.tap("[data-hint]")
        wait_for_hinted_button(page)
    wait_for_layout(page)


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
        Server(Path(data), TEAHOUSE_COMPUTER_SECONDS="0.05") as server,
        launch_chromium() as browser,
    ):
        draw_icons(browser)
        for game, language in LANGUAGES.items():
            page = browser.new_page(**PHONE, locale=language)
            touch = TouchInput(page)
            page.goto(server.url)
            page.tap(f"#{game} .primary")
            play_into_the_middle(page, touch, game)
            page.screenshot(path=ROOT / f"docs/pictures/{game}.png")
