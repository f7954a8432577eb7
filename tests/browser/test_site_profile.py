"""A host names the site and invites people, and the frame of its pages."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.browser import PASSWORD, PHONE, button, find_axe_violations
from tests.support.photos import make_sideways_photo

pytestmark = pytest.mark.slow

_SCROLLS_SIDEWAYS = "document.documentElement.scrollWidth > document.documentElement.clientWidth"
_GET_LOOK = """(node) => {
  const style = getComputedStyle(node);
  const brightness = (colour) => colour.match(/\\d+/g).slice(0, 3).reduce((sum, n) => sum + +n, 0);
  const paper = getComputedStyle(node.closest(".box")).backgroundColor;
  return [style.opacity, brightness(style.backgroundColor) > brightness(paper) + 60];
}"""


def test_a_host_names_the_site_and_invites_by_link_or_by_code(start_server, open_page):
    server, host = start_server(), open_page(PHONE)
    server.shell(
        f"from accounts.models import User; User.objects.create_superuser('a', '', '{PASSWORD}')"
    )
    host.goto(f"{server.url}/admin/")
    host.fill("[name=login]", "a")
    host.fill("[name=password]", PASSWORD)
    button(host, "Log in").tap()
    host.locator(".site-address").get_by_role("link", name="Name, logo").tap()
    host.fill("[name=name]", "王家茶馆")
    host.fill("[name=invitation_code]", "茉莉 88+A")
    # Padded past the limit on other requests, as a phone's photos are.
    photo = make_sideways_photo() + bytes(2 << 20)
    host.set_input_files(
        "[name=upload]", {"name": "a.jpg", "mimeType": "image/jpeg", "buffer": photo}
    )
    host.tap("[name=_save]")
    expect(host.locator(".messagelist .success")).to_be_visible()
    host.goto(f"{server.url}/admin/")
    assert (find_axe_violations(host), host.evaluate(_SCROLLS_SIDEWAYS)) == ([], False)

    invited = open_page(PHONE)
    invited.goto(host.input_value(".site-address input"))
    expect(invited).to_have_url(f"{server.url}/")
    expect(invited.locator(".brand")).to_have_text("王家茶馆")
    expect(invited.locator(".brand img")).to_have_js_property("naturalWidth", 192)
    invited.tap("#gomoku .primary")
    expect(invited).to_have_url(re.compile("/t/"))

    stranger = open_page(PHONE)
    stranger.goto(server.url)
    stranger.tap("#wuhu .primary")
    stranger.get_by_label("Invitation code").fill("茉莉８８a")
    assert find_axe_violations(stranger) == []
    button(stranger, "Come in").tap()
    expect(stranger).to_have_url(re.compile("/t/"))
    stranger.go_back()
    expect(stranger.locator("#wuhu")).to_be_visible()
    assert "%E8%8C%89" not in server.output


def test_the_header_has_room_for_more_links_at_double_text_size(shared_server, open_page):
    page = open_page(PHONE)
    page.goto(f"{shared_server.url}/accounts/login/")
    page.evaluate("""() => {
      document.documentElement.style.fontSize = "200%";
      for (const textContent of ["Tournaments", "Puzzles", "Clubs", "Friends"]) {
        const link = Object.assign(document.createElement("a"), { textContent });
        document.querySelector(".site-nav").append(link);
      }
    }""")
    assert not page.evaluate(_SCROLLS_SIDEWAYS)


def test_in_the_dark_only_a_disabled_button_looks_disabled(shared_server, open_page):
    page = open_page(PHONE, color_scheme="dark")
    page.goto(f"{shared_server.url}/accounts/login/")
    control = page.locator(".box button")
    control.evaluate("(node) => node.classList.remove('primary')")
    assert control.evaluate(_GET_LOOK) == ["1", True]
    control.evaluate("(node) => (node.disabled = true)")
    assert control.evaluate(_GET_LOOK)[0] != "1"
