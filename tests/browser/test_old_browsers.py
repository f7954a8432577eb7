import subprocess

import pytest
from playwright.sync_api import expect

from tests.support.browser import (
    PHONE,
    PHONE_LANDSCAPE,
    open_table,
)
from tests.support.server import ROOT
from tests.support.services import find_program

pytestmark = pytest.mark.slow

_FIND_ELEMENTS_UNDER_NOTCH = """(inset) => [...document.querySelectorAll("a, button, h1, p, .seat")]
  .filter((node) => {
    const { left, right, width } = node.getBoundingClientRect();
    return width > 1 && (left < inset || right > innerWidth - inset);
  }).map((node) => node.outerHTML.slice(0, 80))"""


def test_a_browser_without_dialogs_is_told_that_it_is_too_old(shared_server, open_page):
    page = open_page(PHONE)
    open_table(page, shared_server.url, "gomoku")
    notice = page.get_by_text("This browser is too old")
    expect(notice).to_be_hidden()
    page.add_init_script("delete window.HTMLDialogElement")
    # No such browser could read the table's scripts.
    page.route("**/page.js", lambda route: route.fulfill(content_type="text/javascript", body=""))
    page.reload()
    notice.tap(trial=True)


def test_every_kind_of_page_keeps_clear_of_a_notch(shared_server, open_page):
    page = open_page(PHONE_LANDSCAPE)
    devtools = page.context.new_cdp_session(page)
    devtools.send("Emulation.setSafeAreaInsetsOverride", {"insets": {"left": 47, "right": 47}})
    open_table(page, shared_server.url, "gomoku")
    for url in (page.url, shared_server.url, f"{shared_server.url}/leaderboard/"):
        page.goto(url)
        assert page.evaluate(_FIND_ELEMENTS_UNDER_NOTCH, 47) == []


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.css", "p:has(b) {}"),
        ("a.css", "p {\n  & b {}\n}"),
        ("a.css", "p {\n  height: 100dvh;\n}"),
        ("a.css", "p {\n  user-select: none;\n}"),
        ("a.js", "[].at(-1);"),
        ("a.js", "structuredClone({});"),
    ],
)
def test_the_check_refuses_what_the_oldest_browsers_lack(tmp_path, name, text):
    if not (ROOT / "node_modules/@mdn").exists():
        pytest.skip("needs npm install")
    (tmp_path / name).write_text(text)
    command = [find_program("node"), ROOT / "scripts/check_browsers.js", tmp_path / name]
    result = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert (result.returncode, "is not in" in result.stderr) == (1, True)
