"""The computers' faces and levels."""

import pytest
from playwright.sync_api import expect

from game.templatetags.seats import COMPUTER_AVATARS
from tests.support.browser import PHONE, assert_fits

pytestmark = pytest.mark.slow

READ_LOADED_FACES = """async (all) => {
  await Promise.all(all.map((image) => image.decode()));
  return all.map((image) => image.src.match(/[\\w-]+(?=\\.svg)/)[0]);
}"""


def test_computers_have_their_own_faces_on_every_page_and_show_their_levels(
    shared_server, open_page
):
    guest = shared_server.create_guest()
    socket = guest.join(code := guest.open_table(game="bigtwo", turn_seconds=0))
    for _ in range(3):
        socket.send("add_bot", level="easy")
    socket.send("ready")
    names = [seat["name"] for seat in socket.wait_for_state(lambda s: s["match"])["seats"][1:]]
    page = open_page(PHONE)
    page.goto(f"{shared_server.url}/t/{code}")
    faces = page.locator("img[src*=computer-]")
    expected = [COMPUTER_AVATARS[name] for name in names]
    assert faces.evaluate_all(READ_LOADED_FACES) == expected
    page.locator("form .primary").tap()
    expect(page.locator(".seat .level")).to_have_text(["Easy"] * 3)
    assert page.locator(".seat").locator(faces).evaluate_all(READ_LOADED_FACES) == expected
    assert_fits(page)
