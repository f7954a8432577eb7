"""Each kind of play's sound and flourish, the clock's tick, and the device's voice."""

import re

import pytest
from playwright.sync_api import expect

from game.rules.bigtwo.combinations import Kind as BigTwoKind
from game.rules.doudizhu.combinations import Kind as DouDizhuKind
from tests.support.browser import (
    DESKTOP,
    PHONE,
    assert_fits,
    button,
    find_axe_violations,
    seat_page_as_landlord,
)
from tests.support.doudizhu import make_setup
from tests.support.practice import make_doudizhu_record, open_practice

pytestmark = pytest.mark.slow

ONLINE_VOICE = {"name": "online", "lang": "zh-CN", "localService": False}
LOCAL_VOICES = [
    {"name": "english", "lang": "en-US", "localService": True},
    {"name": "mandarin", "lang": "zh_CN", "localService": True},
]

# A test machine has no voices, so these stand in for the device's.
FAKE_VOICES = """(voices) => {
  globalThis.spoken = [];
  globalThis.SpeechSynthesisUtterance = class { constructor(text) { this.text = text; } };
  speechSynthesis.getVoices = () => voices;
  speechSynthesis.speak = ({ text, voice }) => text && spoken.push(`${voice.name}: ${text}`);
}"""

RECORD_SOUNDS = """
globalThis.sounds = [];
const ramp = AudioParam.prototype.exponentialRampToValueAtTime;
AudioParam.prototype.exponentialRampToValueAtTime = function (value, at) {
  sounds.push(Math.round(value));
  return ramp.call(this, value, at);
};"""

# Returns the notes that the page plays for each kind.
LIST_SOUNDS = """async ([name, kinds]) => {
  const page = document.querySelector("script[src$='table/page.js']").src;
  const { game } = await import(new URL(`../games/${name}/game.js`, page));
  const { playEffect } = await import(new URL("../sound.js", page));
  return kinds.map((kind) => {
    const view = { latest: [{ move: "3d", kind }], counts: [9] };
    sounds = [];
    playEffect(game.recount({ turn: 0, view }, { view }).effect);
    return sounds.join();
  });
}"""

SHOW_SECONDS_LEFT = """(clock, left) => {
  const now = performance.now() + 1000 * (Number(clock.textContent) - left);
  performance.now = () => now;
}"""

TICK_HERTZ = 1000
"""Where the tick's note ends."""


def play(page, *ranks):
    for rank in ranks:
        page.locator(f"[data-card^='{rank}'][aria-pressed=false]").first.click()
    page.click("[data-play]")


def test_each_kind_of_play_has_its_own_sound(shared_server, open_page):
    page = open_page(DESKTOP)
    page.add_init_script(RECORD_SOUNDS)
    seat_page_as_landlord(page, shared_server)
    # Four of Dou Dizhu's kinds differ from another only in their kickers.
    for game, names, alike in (
        ("doudizhu", [kind.value for kind in DouDizhuKind], 4),
        ("bigtwo", [kind.name.lower() for kind in BigTwoKind], 0),
    ):
        sounds = page.evaluate(LIST_SOUNDS, [game, names])
        assert len(set(sounds) - {""}) == len(names) - alike


def test_a_flourish_names_the_play_and_leaves_its_ranks_in_view(start_server, open_page):
    server = start_server(TEAHOUSE_COMPUTER_SECONDS="3600")  # Two passes would clear the cards.
    page = open_page(PHONE, reduced_motion="reduce")
    page.clock.install(time=0)
    page.clock.pause_at(60)
    record = make_doudizhu_record(make_setup("AAAKKKBR3456789TJ", kitty="Q2"), "bid 3")
    open_practice(page, server, record, 0)
    play(page, *"AAAKKK")
    seal = page.locator(".flourish p")
    expect(seal).to_have_text("Airplane")
    card = page.locator(".trick .card").first.bounding_box()
    assert seal.bounding_box()["y"] > card["y"] + card["height"] * 0.6
    page.clock.run_for(1200)
    expect(page.locator(".flourish")).to_have_count(0)


def test_the_clock_ticks_only_in_ones_own_last_seconds(shared_server, open_page):
    guest = shared_server.create_guest()
    socket = guest.join(code := guest.open_table(game="gomoku", turn_seconds=30))
    page = open_page(DESKTOP)
    page.add_init_script(RECORD_SOUNDS)
    page.goto(f"{shared_server.url}/t/{code}")
    button(page, "Join as a guest").click()
    socket.send("ready")
    button(page, "I am ready").click()
    socket.wait_for_state(lambda state: state["match"])

    def count_ticks_in_the_last_seconds(position):
        clock = page.locator(f".seat[data-position={position}] turn-clock")
        expect(clock).to_be_visible()
        page.evaluate("sounds = []")
        for left in (4, 2):
            clock.evaluate(SHOW_SECONDS_LEFT, left)
            expect(clock).to_have_text(re.compile(f"^[{left - 1}{left}]$"))
        page.evaluate("delete performance.now")
        return page.evaluate("sounds").count(TICK_HERTZ)

    assert count_ticks_in_the_last_seconds("top") == 0
    socket.move("h8")
    assert count_ticks_in_the_last_seconds("me") == 2


def test_plays_are_spoken_in_the_pages_language_by_a_local_voice(shared_server, open_page):
    page = open_page(DESKTOP, "zh-CN")
    record = make_doudizhu_record(
        make_setup("3456789TJQKA45678", kitty="332"),
        *("bid 3", "3456789TJQKA", "pass", "pass", "45678", "pass", "pass"),
    )
    open_practice(page, shared_server, record, 0)
    page.evaluate(FAKE_VOICES, [ONLINE_VOICE, *LOCAL_VOICES])
    play(page, "3", "3")
    page.wait_for_function("() => spoken.length")
    assert page.evaluate("spoken[0]") == "mandarin: 对三, 我就剩一张牌了"


def test_only_quick_phrases_are_spoken_and_the_switch_stops_them(shared_server, open_page):
    page = open_page(DESKTOP)
    talker, _ = seat_page_as_landlord(page, shared_server)
    page.evaluate(FAKE_VOICES, LOCAL_VOICES)

    def say(text):
        talker.send("chat", text=text)
        expect(page.locator(".messages")).to_contain_text(text)

    say("Well played! Not.")
    say("茶都快涼了…")
    page.click("[data-opens=preferences]")
    page.get_by_role("switch", name="Voice").uncheck()
    say("One more?")
    assert page.evaluate("spoken") == ["english: The tea is getting cold…"]


def test_without_a_local_voice_the_settings_say_so(shared_server, open_page):
    page = open_page(PHONE)
    talker, _ = seat_page_as_landlord(page, shared_server)
    page.evaluate(FAKE_VOICES, [{**ONLINE_VOICE, "lang": "en-GB"}])
    talker.send("chat", text="One more?")
    expect(page.locator(".bubble")).to_be_visible()
    assert page.evaluate("spoken") == []
    assert_fits(page)
    page.tap("[data-opens=preferences]")
    expect(page.get_by_role("switch", name="no voice for this language")).to_be_disabled()
    assert find_axe_violations(page) == []
