"""What a page costs to open, and how one that is left open recovers from an upgrade."""

import math

import pytest
from playwright.sync_api import expect

from benchmarks.page_load.slow_line import SlowLine
from benchmarks.page_load.visits import measure_visit, seat_guest
from tests.support.browser import (
    DESKTOP,
    PHONE,
    button,
    cards_in_hand,
    pick_point,
    seat_page_as_landlord,
    stones,
    wait_for_turn,
)
from tests.support.checkout import copy_source
from tests.support.services import wait_until

UPGRADE_SCRIPT = "**/js/upgrade.js"

_COUNT_RELOAD_ATTEMPTS = """
globalThis.attempts = 0;
addEventListener("beforereload", () => { attempts += 1; });"""


def record_loads(page):
    loads = []
    page.on("request", lambda request: request.is_navigation_request() and loads.append(request))
    return loads


def is_version_check(message):
    return getattr(message, "request", message).method == "HEAD"


def pretend_upgrade(page):
    """Make the server seem to have lost the page's version."""
    page.route(
        UPGRADE_SCRIPT,
        lambda route: route.fulfill(status=404) if is_version_check(route) else route.continue_(),
    )


@pytest.mark.parametrize("game", ["doudizhu", pytest.param("wuhu", marks=pytest.mark.slow)])
def test_a_table_takes_150_kib_at_most_and_then_three_requests(shared_server, open_page, game):
    context = open_page(PHONE, locale="zh-CN").context
    with (
        seat_guest(context, shared_server.url, game) as path,
        SlowLine(shared_server.port, math.inf, 0) as line,
    ):
        first, second = (measure_visit(context, line, path) for _ in range(2))
    assert 30 < first.kibibytes <= 150
    assert len(first.requests) == len(set(first.requests)), first.requests
    assert len(second.requests) <= 3, second.requests


def test_the_socket_opens_and_every_module_is_asked_for_before_the_page_script_arrives(
    shared_server, open_page
):
    page, held, requests, frames = open_page(PHONE), [], [], []
    page.route("**/table/page.js", lambda route: held.append(route))
    page.on("request", lambda request: requests.append(request.url))
    page.on("websocket", lambda socket: socket.on("framereceived", lambda f: frames.append(f)))
    with seat_guest(page.context, shared_server.url, "doudizhu") as path:
        page.goto(shared_server.url + path, wait_until="commit")
        wait_until(lambda: page.evaluate("true") and frames and held)
        early = len(requests)
        held[0].continue_()
        assert len(cards_in_hand(page)) == 17
    late = [url for url in requests[early:] if url.endswith((".js", ".css"))]
    assert late == []


@pytest.mark.slow
def test_after_an_upgrade_a_table_reloads_once_and_loses_no_move_or_typed_text(
    start_server, open_page, tmp_path
):
    server = start_server()
    page = open_page(DESKTOP, requests_may_fail=True)
    seat_page_as_landlord(page, server)
    hand, loads = cards_in_hand(page), record_loads(page)
    draft = page.locator("table-chat .composer input")
    draft.fill("half a thought")
    server.kill()
    expect(page.locator(".banner")).to_be_visible()
    page.locator("card-hand button").last.click()
    page.click("[data-play]")

    server.command[:3] = copy_source(tmp_path / "source")
    with (tmp_path / "source/static/js/dom.js").open("a") as script:
        script.write("globalThis.isUpgraded = true;")
    with page.expect_response(is_version_check, timeout=120_000) as check:
        server.start()
    assert check.value.status == 404
    expect(page.locator("card-hand button")).to_have_count(19)
    page.wait_for_timeout(3500)  # Longer than a quiet page waits.
    assert (loads, draft.input_value()) == ([], "half a thought")

    draft.press("Enter")
    page.wait_for_function("() => globalThis.isUpgraded")
    expect(page.locator("table-chat .messages")).to_contain_text("half a thought")
    assert (len(loads), cards_in_hand(page)) == (1, hand[:-1])


@pytest.mark.slow
def test_a_page_does_not_reload_while_its_player_is_on_the_clock(shared_server, open_page):
    page, guest = open_page(DESKTOP, requests_may_fail=True), shared_server.create_guest()
    code = guest.open_table(game="gomoku", turn_seconds=60)
    other = guest.join(code)
    page.goto(f"{shared_server.url}/t/{code}")
    button(page, "Join as a guest").click()
    other.send("ready")
    button(page, "I am ready").click()
    other.wait_for_state(lambda state: state["match"])
    other.move("h8")
    wait_for_turn(page)
    loads = record_loads(page)
    page.evaluate(_COUNT_RELOAD_ATTEMPTS)
    pretend_upgrade(page)
    page.evaluate("dispatchEvent(new Event('serverchange'))")
    page.wait_for_function("() => attempts > 2")
    assert loads == []
    with page.expect_event("load"):
        pick_point(page, "h9")
    expect(stones(page)).to_have_count(2)


@pytest.mark.slow
@pytest.mark.parametrize(
    "failure",
    [
        "() => { import('/static/0123456789ab/js/late.js'); }",
        "() => { document.images[0].src = '/static/0123456789ab/img/late.svg'; }",
    ],
    ids=["import", "picture"],
)
def test_a_late_failure_reloads_a_page_whose_version_is_gone_but_never_twice(
    shared_server, browser, failure
):
    with browser.new_context() as context:
        page = context.new_page()
        page.add_init_script(_COUNT_RELOAD_ATTEMPTS)
        page.goto(f"{shared_server.url}/accounts/login/")
        loads = record_loads(page)
        pretend_upgrade(page)
        with page.expect_event("load"):
            page.evaluate(failure)
        page.evaluate(failure)
        page.wait_for_function("() => attempts > 0")
        assert len(loads) == 1


@pytest.mark.slow
def test_a_page_whose_script_never_arrives_is_tried_once_more(shared_server, open_page):
    page = open_page(PHONE, requests_may_fail=True)
    page.add_init_script(_COUNT_RELOAD_ATTEMPTS)
    page.route("**/time_zone.js", lambda route: route.abort())
    loads = record_loads(page)
    page.goto(f"{shared_server.url}/accounts/login/")
    page.wait_for_function("""() =>
      performance.getEntriesByType("navigation")[0].type === "reload" && attempts > 0""")
    assert len(loads) == 2
