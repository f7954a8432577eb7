import pytest
from playwright.sync_api import expect

from tests.support.browser import PHONE, open_table, play_to_the_end

TABLES = {
    "doudizhu": ("Rob and double", {"option_wild": "true"}),
    "bigtwo": ("Four players", {}),
    "gomoku": ("Tournament", {}),
    "wuhu": ("Folk", {}),
}


@pytest.mark.parametrize("game", TABLES)
def test_each_game_is_clicked_through_to_its_end(site, open_page, game):
    page, (preset, details) = open_page(PHONE), TABLES[game]
    open_table(page, site.url, game, preset, "Play the computer", **details)
    play_to_the_end([page])
    expect(page.locator("result-sheet h2")).not_to_be_empty()
    shown = page.locator(".outcome .figure").all_inner_texts()
    assert sum(int(points.replace("−", "-")) for points in shown) == 0
