from datetime import datetime
from zoneinfo import ZoneInfo

import pytest
from playwright.sync_api import expect

from tests.support.browser import PHONE
from tests.support.client import start_match

pytestmark = pytest.mark.slow


def test_each_reader_sees_times_in_their_own_zone_from_the_first_page(shared_server, open_page):
    guests = shared_server.create_guest(), shared_server.create_guest()
    code = guests[0].open_table(game="gomoku")
    black, white = (guest.join(code) for guest in guests)
    start_match([black, white])
    black.send("resign")
    match = white.wait_for_state(lambda state: state["phase"] == "finished")["match"]["id"]
    for zone in ("Asia/Shanghai", "America/St_Johns"):
        page = open_page(PHONE, timezone_id=zone)
        page.goto(f"{shared_server.url}/matches/{match}/")
        time = page.locator("time").first
        moment = datetime.fromisoformat(time.get_attribute("datetime")).astimezone(ZoneInfo(zone))
        expect(time).to_have_text(f"{moment:%Y-%m-%d %H:%M}")
        assert f">{moment:%Y-%m-%d %H:%M}</time>" in page.reload().text()


def test_a_zone_that_does_not_exist_is_ignored(shared_server):
    for zone in ("Mars/Olympus", "../../etc/passwd", "Asia", "undefined"):
        assert shared_server.request("/", headers={"Cookie": f"time_zone={zone}"})[0] == 200
