"""A page at a table with sockets, whose moves a test controls."""

from playwright.sync_api import expect

from tests.support.browser import button
from tests.support.client import play


def landlord_against_two_sockets(page, server):
    """Seat the page with two guests who pass until it has bid 3."""
    guests = [server.guest(), server.guest()]
    code = guests[0].open_table(turn_seconds=0)
    sockets = [guest.join(code) for guest in guests]
    page.goto(f"{server.url}/t/{code}")
    button(page, "Join as a guest").click()
    for socket in sockets:
        socket.send("ready")
    button(page, "I am ready").click()
    for socket in sockets:
        socket.until(lambda state: state["match"])
    play(sockets, lambda view: "pass", plies=2 - sockets[0].match["turn"])
    button(page, "Bid 3").click()
    expect(page.locator("card-hand button")).to_have_count(20)
    return sockets
