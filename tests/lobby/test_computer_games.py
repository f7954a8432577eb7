"""The remembered choices for a game against the computer, and for two on one screen."""

import json

import pytest

from game.models import IS_OPEN, Table
from game.selectors import get_computer_levels

pytestmark = pytest.mark.django_db


def get_table(response):
    return Table.objects.get(IS_OPEN, code=response.url.removesuffix("#start")[-6:])


def send_form(client, game, company, **changes):
    url = f"/new/{game}/?with={company}"
    values = {field.name: field.value() for field in client.get(url).context["form"]}
    return client.post(url, {k: v for k, v in (values | changes).items() if v is not None})


@pytest.mark.parametrize("game", ["doudizhu", "bigtwo", "gomoku", "wuhu"])
def test_one_tap_starts_a_private_game_with_no_clock(client, game):
    table = get_table(client.post("/play", {"game": game}))
    assert (table.terms["turn_seconds"], table.public) == (0, False)
    assert [seat["bot"] for seat in table.seats] == [False] + [True] * (len(table.seats) - 1)


def test_the_next_one_tap_game_has_the_same_rules_level_colour_and_clock(client):
    chosen = {"option_rule": '"renju"', "level": "hard", "colour": "white", "clock": "0 600 5"}
    send_form(client, "gomoku", "computer", **chosen)
    Table.objects.get().players.clear()
    assert "Hard · Renju · White · 10 min + 5 s" in client.get("/").text
    table = get_table(client.post("/play", {"game": "gomoku"}))
    assert Table.objects.count() == 2
    assert table.terms.items() >= {"total_seconds": 600, "keep_colours": True}.items()
    assert (table.terms["options"]["rule"], get_computer_levels(table)) == ("renju", {0: "hard"})
    assert get_table(client.post("/play", {"game": "wuhu"})).terms["total_seconds"] == 0


def test_another_colour_is_another_table(client):
    urls = [send_form(client, "wuhu", "computer", colour=c).url for c in ["white", "black"] * 2]
    assert urls[:2] == urls[2:]
    assert urls[0] != urls[1]


def test_a_saved_choice_that_is_no_longer_offered_is_dropped(client):
    send_form(client, "doudizhu", "computer", stake=3)
    session = client.session
    session["computer:doudizhu"] |= {"option_bidding": '"gone"'}
    session.save()
    assert get_table(client.post("/play", {"game": "doudizhu"})).terms["stake"] == 3


def test_unattended_card_tables_make_room_but_a_board_is_kept(client, settings):
    settings.TEAHOUSE_TABLES_PER_USER = 3
    board = get_table(client.post("/play", {"game": "gomoku"}))
    cards = [get_table(send_form(client, "bigtwo", "computer", stake=n)) for n in range(4)]
    assert set(Table.objects.filter(IS_OPEN)) == {board, *cards[2:]}


def test_the_home_page_starts_one_screen_with_two_names_and_remembers_them(client):
    send_form(client, "gomoku", "one_screen", option_rule=json.dumps("renju"))
    names = {"first_name": " 阿婆 ", "second_name": "<Mei>"}
    terms = get_table(client.post("/one-screen", {"game": "gomoku", **names})).terms
    assert (terms["names"], terms["one_screen"]) == (["阿婆", "<Mei>"], True)
    assert (terms["options"]["rule"], terms["turn_seconds"]) == ("renju", 0)
    assert 'value="&lt;Mei&gt;"' in client.get("/").text


@pytest.mark.parametrize(("second", "told"), [("mei", "different names"), ("x" * 21, "at most 20")])
def test_bad_names_come_back_with_the_reason(client, second, told):
    page = client.post("/one-screen", {"game": "wuhu", "first_name": "Mei", "second_name": second})
    assert (page.status_code, told in page.text, 'value="Mei"' in page.text) == (400, True, True)


def test_cards_are_not_played_on_one_screen(client):
    assert client.post("/one-screen", {"game": "bigtwo"}).status_code == 404
    assert client.get("/new/bigtwo/?with=one_screen").status_code == 404
