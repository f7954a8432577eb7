"""Remake the README's pictures from a real match: `.venv/bin/python -m tests.screenshots`."""

import tempfile
from pathlib import Path

from tests.support.browser import DESKTOP, PHONE, chromium, take_turn
from tests.support.server import ROOT, Server

PICTURES = ROOT / "docs/pictures"


def doudizhu(page, url, path):
    page.goto(url)
    page.click(".hero button")
    while not (page.locator("[data-play]").count() and page.locator(".spot card-row").count()):
        if page.locator("result-sheet").is_visible():
            page.click("table-controls .primary")
        take_turn(page)
        page.wait_for_timeout(2000)
    page.locator("card-table .controls button:enabled").last.click()
    page.wait_for_timeout(600)
    page.screenshot(path=path)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as data, Server(Path(data)) as server, chromium() as browser:
        desktop = browser.new_page(**{**DESKTOP, "viewport": {"width": 1024, "height": 640}})
        doudizhu(desktop, server.url, PICTURES / "doudizhu.png")
        doudizhu(browser.new_page(**PHONE, locale="zh-CN"), server.url, PICTURES / "phone.png")
