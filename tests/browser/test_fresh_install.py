"""Follow the README from a fresh clone to points on the leaderboard."""

import re
import sys

import pytest
from playwright.sync_api import expect

from tests.support.browser import (
    DESKTOP,
    LAN_NAME,
    PASSWORD,
    PHONE,
    PHONE_LANDSCAPE,
    button,
    open_table,
    play_to_the_end,
    register,
)
from tests.support.checkout import make_fresh_clone
from tests.support.services import wait_until

NAMES = ["north", "南风", "west wind"]


def read_points(row):
    return int(row.locator(".numeric").inner_text().split()[0].replace("−", "-"))


@pytest.mark.slow
def test_three_people_register_meet_chat_and_play_for_points(start_server, tmp_path, open_page):
    clone = make_fresh_clone(tmp_path)
    commands = re.findall(
        r"^python3 run\.py[^#\n]*", (clone / "README.md").read_text("utf-8"), re.M
    )
    assert {"python3 run.py", "python3 run.py createsuperuser"} <= set(map(str.strip, commands))
    server = start_server(command=[sys.executable, clone / "run.py"])
    url = f"http://{LAN_NAME}:{server.port}"

    creator, *friends = pages = [open_page(device) for device in (DESKTOP, PHONE, PHONE_LANDSCAPE)]
    for page, name in zip(pages, NAMES, strict=True):
        register(page, url, name)
    assert not creator.evaluate("isSecureContext")
    open_table(creator, url, "doudizhu")
    code = creator.locator(".waiting .code").inner_text()
    friends[0].locator("table-list a", has_text=code).click()
    friends[1].fill("#code", code)
    friends[1].keyboard.press("Enter")
    expect(creator.locator(".seat img")).to_have_count(3)

    creator.fill("table-chat input", "<b>大家好</b>")
    creator.keyboard.press("Enter")
    for page in friends:
        expect(page.locator(".unread")).to_have_text("1")
        page.click("[data-chat]")
        expect(page.get_by_role("log")).to_have_text("north<b>大家好</b>")
        page.click("[data-chat]")

    for page in pages:
        button(page, "I am ready").click()
    play_to_the_end(pages)
    expect(creator.locator(".result-row .numeric small")).to_have_count(3)
    won = {
        row.locator("bdi").inner_text(): read_points(row)
        for row in creator.locator(".result-row").all()
    }
    assert (sorted(won), sum(won.values()), all(won.values())) == (sorted(NAMES), 0, True)

    server.run(
        "createsuperuser", "--noinput", "--username=boss",
        DJANGO_SUPERUSER_PASSWORD=PASSWORD,
    )  # fmt: skip
    admin = open_page(DESKTOP)
    admin.goto(f"{url}/admin/accounts/user/")
    admin.fill("[name=login]", "boss")
    admin.fill("[name=password]", PASSWORD)
    admin.keyboard.press("Enter")
    wait_until(lambda: creator.goto(f"{url}/leaderboard/") and creator.locator(".podium").count())
    for name, points in won.items():
        shown = creator.locator(".podium li", has_text=name).locator("b").inner_text()
        assert int(shown.replace("−", "-")) == points
        total = str(1000 + points + 30 * (points > 0))
        expect(admin.locator("tr", has_text=name).locator(".field-points")).to_have_text(total)
