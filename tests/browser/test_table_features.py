"""A table's sorting, card counter, sound, chat and page weight."""

import pytest
from playwright.sync_api import expect

from tests.support.browser import (
    DESKTOP,
    PHONE,
    assert_fits,
    button,
    cards_in_hand,
    seat_page_as_landlord,
    take_turn,
)

pytestmark = pytest.mark.slow

COUNT_SOUNDS = """
  globalThis.sounds = 0;
  const stop = AudioScheduledSourceNode.prototype.stop;
  AudioScheduledSourceNode.prototype.stop = function (at) { sounds += 1; stop.call(this, at); };
"""


def test_the_order_and_the_counter_are_remembered_and_a_selection_survives(
    shared_server, open_page
):
    page = open_page(PHONE)
    sockets = seat_page_as_landlord(page, shared_server)
    by_rank = cards_in_hand(page)
    page.tap("[data-opens=preferences]")
    page.get_by_label("Show the card counter").tap()
    page.keyboard.press("Escape")
    page.tap("[data-sort]")
    page.reload()
    by_group = cards_in_hand(page)
    sizes = [sum(other[0] == card[0] for other in by_group) for card in by_group if card[1] != "J"]
    assert (sorted(by_group), sizes) == (sorted(by_rank), sorted(sizes, reverse=True))
    out = page.locator(".card-counter span").evaluate_all(
        "all => all.map((rank) => +rank.dataset.left)"
    )
    assert sum(out) == 34
    assert_fits(page)

    page.locator("card-hand button").last.tap()
    page.tap("[data-play]")
    expect(page.locator("card-hand button")).to_have_count(19)
    page.locator("card-hand button").first.tap(position={"x": 10, "y": 10})
    sockets[0].wait_for_state(lambda state: state["match"]["turn"] == 0)
    sockets[0].move("pass")
    expect(page.locator(".announcer")).to_contain_text(": Pass")
    expect(page.locator("card-hand [aria-pressed=true]")).to_have_count(1)


def test_dragging_over_a_run_that_holds_a_pair_selects_the_straight(shared_server, open_page):
    page = open_page(DESKTOP)
    seat_page_as_landlord(page, shared_server)
    assert_fits(page)
    page.evaluate(
        "document.querySelector('card-hand').setCards('Ks 7d 6d 5d 4c 4d 3d'.split(' '), null)"
    )
    page.locator("[data-card='3d']").hover()
    page.mouse.down()
    page.locator("[data-card='7d']").hover(force=True)
    page.mouse.up()
    selected = page.evaluate("document.querySelector('card-hand').selection")
    assert [card[0] for card in selected] == list("76543")


def test_sounds_follow_their_switches(shared_server, open_page):
    page = open_page(DESKTOP)
    page.add_init_script(COUNT_SOUNDS)
    seat_page_as_landlord(page, shared_server)
    assert page.evaluate("sounds") > 0
    page.click("[data-opens=preferences]")
    expect(page.get_by_label("Music")).not_to_be_checked()
    page.get_by_label("Sound effects").click()
    page.keyboard.press("Escape")
    page.evaluate("sounds = 0")
    take_turn(page)
    expect(page.locator(".last-move card-row")).to_be_visible()
    assert page.evaluate("sounds") == 0
    page.click("[data-opens=preferences]")
    page.get_by_label("Music").click()
    page.wait_for_function("() => sounds > 0")


def test_the_author_of_a_chat_line_can_be_reported_and_muted(shared_server, open_page):
    page = open_page(DESKTOP)
    rude, _ = seat_page_as_landlord(page, shared_server)
    rude.send("chat", text="cold tea to you")
    page.click("button.sender")
    button(page, "Report this line").click()
    expect(page.locator(".toast")).to_contain_text("An admin will look at it")
    reports = "from game.models import ChatReport; print(ChatReport.objects.latest('pk').text)"
    assert shared_server.shell(reports).strip() == "cold tea to you"
    page.click("button.sender")
    button(page, "Mute").click()
    page.reload()
    expect(page.get_by_role("log")).to_contain_text("(muted)")
    expect(page.get_by_role("log")).not_to_contain_text("cold tea")


def test_enter_during_chinese_input_does_not_send(shared_server, open_page):
    page = open_page(DESKTOP)
    seat_page_as_landlord(page, shared_server)
    enter = """(input, isComposing) => input.dispatchEvent(
      new KeyboardEvent("keydown", { key: "Enter", isComposing, cancelable: true }))"""
    field = page.locator("table-chat input")
    assert [field.evaluate(enter, composing) for composing in (True, False)] == [False, True]


def test_a_first_load_is_under_200_kb_and_all_from_this_site(shared_server, open_page):
    first_visit, page = open_page(PHONE), open_page(PHONE, "zh-CN")
    first_visit.goto(f"{shared_server.url}/t/{shared_server.create_guest().open_table()}")
    button(first_visit, "Join as a guest").tap()
    expect(first_visit.locator(".seat img")).to_be_visible()
    page.context.add_cookies(first_visit.context.cookies())
    page.goto(first_visit.url)
    expect(page.locator(".seat img")).to_be_visible()
    loaded = page.evaluate(
        "performance.getEntries().filter((entry) => 'encodedBodySize' in entry)"
        ".map((entry) => [entry.name, entry.encodedBodySize])"
    )
    print(sum(size for _, size in loaded), "bytes in", len(loaded), "files")
    assert all(name.startswith(shared_server.url) for name, _ in loaded)
    assert 50_000 < sum(size for _, size in loaded) < 200_000


def test_the_buttons_stay_put_whatever_the_hint(shared_server, open_page):
    page, places = open_page(PHONE), set()
    seat_page_as_landlord(page, shared_server)
    for _ in range(8):
        page.tap("[data-hint]")
        expect(page.locator("[data-play]")).not_to_have_text("Play")
        places.add(page.locator("[data-hint]").bounding_box()["x"])
    assert len(places) == 1
