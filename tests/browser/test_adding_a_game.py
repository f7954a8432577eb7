import re
import subprocess
import sys

import pytest
from playwright.sync_api import expect

from tests.support.browser import (
    DESKTOP,
    open_table,
    play_to_the_end,
)
from tests.support.checkout import make_fresh_clone

STEP = re.compile(r"^(?:Create|Add to) `(\S+)`[^\n]*:\n\n```\w+\n(.*?)```", re.M | re.S)


@pytest.mark.slow
def test_the_manuals_steps_add_a_game_that_conforms_and_plays(start_server, tmp_path, open_page):
    clone = make_fresh_clone(tmp_path)
    steps = STEP.findall((clone / "docs/adding-a-game.md").read_text("utf-8"))
    assert len(steps) == 7
    for path, text in steps:
        (clone / path).parent.mkdir(exist_ok=True)
        with (clone / path).open("a", encoding="utf-8") as file:
            file.write(text)

    suite = ["tests/game/rules/test_conformance.py", "-k", "noughts"]
    subprocess.run([sys.executable, "-m", "pytest", *suite], cwd=clone, check=True)

    command = [sys.executable, clone / "manage.py", "serve"]
    server, page = start_server(command=command, TEAHOUSE_COMPUTER_SECONDS="0"), open_page(DESKTOP)
    open_table(page, server.url, "noughts", submit="Play the computer")
    play_to_the_end([page])
    expect(page.locator("stone-board .stone").nth(4)).to_be_visible()
