import pytest
from playwright.sync_api import expect

from tests.support.browser import (
    DESKTOP,
    PHONE,
    PHONE_LANDSCAPE,
    assert_fits,
    button,
    cards_in_hand,
    play_to_the_end,
    seat_page_as_landlord,
    wait_for_layout,
)

pytestmark = pytest.mark.slow


def test_one_tap_on_the_home_page_deals_a_hand_against_the_computer(shared_server, open_page):
    page = open_page(PHONE, "zh-CN")
    page.goto(shared_server.url)
    button(page, "和电脑玩").first.tap()
    assert len(cards_in_hand(page)) == 17
    play_to_the_end([page])
    button(page, "再来一局").tap()
    expect(page.locator("result-sheet")).to_be_hidden()
    expect(page.locator(".total")).to_have_count(3)


@pytest.mark.parametrize(
    "device", [PHONE, PHONE_LANDSCAPE, DESKTOP], ids=["phone", "landscape", "desktop"]
)
def test_twenty_cards_fit_the_screen_each_a_finger_wide(shared_server, open_page, device):
    page = open_page(device)
    seat_page_as_landlord(page, shared_server)
    assert_fits(page)
    assert (
        min(card.bounding_box()["width"] for card in page.locator("card-hand button").all()) >= 30
    )
    assert page.title().startswith("● Your turn")


def test_the_play_button_names_the_selection_or_says_why_not(shared_server, open_page):
    page = open_page(DESKTOP)
    seat_page_as_landlord(page, shared_server)
    cards = page.locator("card-hand button")
    expect(page.locator("[data-play]")).to_have_text("Play")
    cards.last.press("Space")
    expect(page.locator("[data-play]")).to_contain_text("Single")
    cards.nth(5).click()
    expect(page.locator(".advice")).to_have_text("These cards do not make a play")
    expect(page.locator("[data-play]")).to_be_disabled()


def test_leaving_a_match_is_confirmed_and_costs_points(shared_server, open_page):
    page = open_page(DESKTOP)
    seat_page_as_landlord(page, shared_server)
    page.click("[data-leave]")
    page.click("#confirm-leave [value=leave]")
    expect(page.locator(".current-user b")).to_have_text("980")


def test_logging_out_in_one_tab_ends_the_table_in_another(shared_server, open_page):
    page = open_page(DESKTOP)
    seat_page_as_landlord(page, shared_server)
    other = page.context.new_page()
    other.goto(f"{shared_server.url}/accounts/logout/")
    other.click("[type=submit]")
    expect(page.locator("#disconnected p")).to_have_text("Log in, or play as a guest.")


def show_as_hand(page, ranks):
    """Replace the hand's cards with those of these ranks, and return each row's ranks."""
    cards = [rank + "shcd"[ranks[:at].count(rank)] for at, rank in enumerate(ranks)]
    return page.locator("card-hand").evaluate(
        """(hand, cards) => {
          hand.setCards(cards, null);
          const ranksOf = (row) => [...row.children].map((card) => card.dataset.card[0]).join("");
          return [...hand.children].map(ranksOf);
        }""",
        cards,
    )


def test_two_rows_keep_each_rank_together_and_a_lifted_card_covers_nothing(
    shared_server, open_page
):
    page = open_page(PHONE)
    seat_page_as_landlord(page, shared_server)
    assert show_as_hand(page, "22AKKQQQJJJT98876543") == ["22AKKQQQJJJ", "T98876543"]
    assert show_as_hand(page, "22AAKKQQJJJJT9876533") == ["22AAKKQQ33", "JJJJT98765"]
    lifted = page.locator("card-hand .row").last.locator("button").first
    lifted.tap()
    expect(lifted).to_have_attribute("aria-pressed", "true")
    wait_for_layout(page)
    above = page.locator("card-hand .card").first.bounding_box()
    assert lifted.bounding_box()["y"] >= above["y"] + above["height"] - 0.5


def test_the_play_to_beat_is_the_largest_thing_above_the_hand(shared_server, open_page):
    page = open_page(PHONE)
    sockets = seat_page_as_landlord(page, shared_server)
    expect(page.locator(".trick")).to_have_text("Your turn")
    expect(page.locator("[data-position=me] [href='#hat-landlord']")).to_be_attached()
    expect(page.locator("[href='#hat-peasant']")).to_have_count(2)
    expect(page.locator("[data-position=left] .card-count i")).to_have_count(17)
    page.locator("card-hand button").last.tap()
    page.tap("[data-play]")
    expect(page.locator(".trick p")).to_contain_text("single")
    sockets[0].wait_for_state(lambda state: state["match"]["view"]["lead"])
    sockets[0].move("pass")
    expect(page.locator(".last-move[data-position=right]")).to_have_text("Pass")
    for device in (PHONE, PHONE_LANDSCAPE, DESKTOP):
        page.set_viewport_size(device["viewport"])
        assert_fits(page)
        widths = [
            page.locator(selector).first.bounding_box()["width"]
            for selector in (
                ".trick .card",
                "card-hand .card",
                ".match-info .card",
                ".seat .avatar",
            )
        ]
        assert widths[0] == max(widths)


def test_the_header_names_the_game_its_rules_and_the_stake(shared_server, open_page):
    page = open_page(PHONE)
    seat_page_as_landlord(page, shared_server)
    expect(page.locator(".top-bar h1")).to_have_text("Dou Dizhu")
    expect(page.locator(".table-terms > *")).to_have_text(
        ["Classic", "Stake 10", "Not rated: a guest is playing"]
    )
