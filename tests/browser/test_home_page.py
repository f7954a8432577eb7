"""The home page and the table form, in a browser."""

import pytest
from playwright.sync_api import expect

from tests.support.browser import DESKTOP, PHONE, button, find_axe_violations, open_table, stones

pytestmark = pytest.mark.slow


def test_an_empty_house_comes_alive_with_a_game_that_takes_no_watchers_place(
    start_server, open_page
):
    server, page = start_server(), open_page(PHONE)
    page.goto(server.url)
    expect(page.get_by_text("the tea is poured")).to_be_visible()
    expect(page.locator("#doudizhu .primary")).to_be_in_viewport(ratio=1)
    guests = [server.create_guest("north"), server.create_guest("south")]
    code = guests[0].open_table(game="gomoku")
    sockets = [guest.join(code) for guest in guests]
    for socket in sockets:
        socket.send("ready")
    sockets[0].wait_for_state(lambda state: state["match"])
    sockets[0].move("h8")
    expect(page.locator("live-game .stone.black[data-point=h8]")).to_be_visible()
    expect(page.locator(".presence")).to_have_text("2 at the tables")
    assert find_axe_violations(page) == []
    sockets[1].wait_for_state(lambda state: state["match"] and state["match"]["ply"] == 1)
    sockets[1].move("h9")
    assert sockets[1].wait_for_state(lambda state: state["match"]["ply"] == 2)["watchers"] == 0
    page.tap("live-game a")
    expect(page).to_have_url(f"{server.url}/t/{code}")


def test_a_family_reuses_its_number_and_a_sleeping_page_stays_out(shared_server, open_page):
    page, sleeper = open_page(DESKTOP), open_page(PHONE, requests_may_fail=True)
    open_table(page, shared_server.url, "gomoku", code="６６８ ８９９")
    expect(page).to_have_url(f"{shared_server.url}/t/668899")
    is_asleep, routes = [], []

    def connect_unless_asleep(route):
        routes.append(route)
        route.close() if is_asleep else routes.append(route.connect_to_server())

    sleeper.route_web_socket("**/ws/tables/**", connect_unless_asleep)
    sleeper.goto(page.url)
    button(sleeper, "Join as a guest").tap()
    expect(page.locator(".seat img.avatar")).to_have_count(2)
    is_asleep.append(True)
    for route in list(routes):
        route.close()
    shared_server.shell(
        "from game import models, services\n"
        "table = models.Table.objects.get(models.IS_OPEN, code='668899')\n"
        "services.change_table(table, services.close_table)"
    )
    page.goto(f"{shared_server.url}/new/wuhu/")
    button(page, "Use 668899").click()
    button(page, "Open a table").click()
    expect(page.locator("table-page[data-code='668899'][data-game=wuhu]")).to_be_visible()
    is_asleep.clear()
    expect(sleeper.get_by_role("dialog").get_by_text("table has closed")).to_be_visible()
    expect(page.locator(".seat img.avatar")).to_have_count(1)


def test_white_stays_white_against_the_computer(shared_server, open_page):
    page = open_page(DESKTOP)
    open_table(page, shared_server.url, "gomoku", submit="Play the computer", colour="white")
    expect(stones(page)).to_have_count(1)
    button(page, "Resign").click()
    page.click("[value=resign]")
    button(page, "Play again").click()
    expect(button(page, "Resign")).to_be_visible()
    expect(stones(page)).to_have_count(1)


def test_two_names_on_the_home_page_sit_at_one_board(shared_server, open_page):
    page = open_page(PHONE)
    page.goto(shared_server.url)
    page.get_by_label("Black").fill("Grandma")
    page.get_by_label("White").fill("Mei")
    button(page, "Play Wuhu Qi").tap()
    for name in ("Grandma", "Mei"):
        expect(page.locator(".seat", has_text=name)).to_be_visible()
