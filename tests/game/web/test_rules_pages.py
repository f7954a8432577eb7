import re

import pytest

from game.rules import GAMES
from game.rules.options import resolve_options
from tests.support.matches import play_moves

pytestmark = pytest.mark.django_db
KINDS = {
    "doudizhu": "single pair triple triple_with_single triple_with_pair straight pair_chain "
    "airplane_with_singles four_with_singles bomb rocket",
    "bigtwo": "single pair triple straight flush full_house four_with_one straight_flush",
}


@pytest.mark.parametrize("game", GAMES)
def test_each_diagram_has_a_caption_of_its_own(client, game):
    text = client.get(f"/rules/{game}/").text
    diagram = re.compile("<card-row|<board-diagram")
    figures = re.findall("<figure>(.*?)<figcaption><b>[^<]+</b>", text)
    assert [len(diagram.findall(figure)) for figure in figures] == [1] * len(diagram.findall(text))


@pytest.mark.parametrize("game", KINDS)
def test_the_plays_shown_are_the_games_kinds_in_order(client, game):
    rules = GAMES[game]
    options = resolve_options(rules.options, {})
    plays = client.get(f"/rules/{game}/").text.partition("The plays")[2]
    moves = map(rules.read_move, re.findall('cards="(.*?)"', plays))
    assert [rules.describe(options, move).kind for move in moves] == KINDS[game].split()


def test_the_crosses_shown_are_forbidden_in_renju(client):
    diagrams = re.findall('black="([^"]*)" crosses="(.*?)"', client.get("/rules/gomoku/").text)
    assert len(diagrams) == 3
    for black, cross in diagrams:
        state = play_moves(
            "gomoku", "", {"black": black, "white": "o15", "turn": "black"}, rule="renju"
        )
        assert cross in GAMES["gomoku"].view(state, 0).forbidden
