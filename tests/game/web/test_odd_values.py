"""Odd values in a record are refused, and never break a page."""

import html
import json
import re

import pytest

from game import services
from tests.support.matches import random_record
from tests.support.records import judge_all_games

pytestmark = pytest.mark.django_db
ODD = [
    *("1e999", "-1e999", "NaN", "1.0", "9" * 4000, "9" * 5000, "true", '"\\ud800"', '"\\u0000"'),
    *('{"\\udc00": 1}', "[[]]", "[" * 900 + "]" * 900),
]
CARDS = {**random_record("doudizhu", 1)[0], "moves": ["pass"]}
BOARD = {"game": "gomoku", "setup": {"black": "h8", "turn": "white"}, "moves": ["a1"]}
PROOF = {"commitment": "", "secret": "", "nonces": ["", "", ""], "redeal": 0}
PLACES = {
    "cap": {**CARDS, "options": {"cap": "?"}},
    "options": {**CARDS, "options": "?"},
    "format": {**CARDS, "format": "?"},
    "first": {**CARDS, "setup": {**CARDS["setup"], "first": "?"}},
    "wild": {**CARDS, "options": {}, "setup": {**CARDS["setup"], "wild": "?"}},
    "redeal": {**CARDS, "proof": {**PROOF, "redeal": "?"}},
    "turn": {**BOARD, "setup": {"turn": "?"}},
    "seat": {**BOARD, "ending": {"kind": "agreement", "seat": "?"}},
    "move": {**BOARD, "moves": ["?"]},
    "game": {**BOARD, "game": "?"},
}


def written(record, value):
    return json.dumps(record).replace('"?"', value)


@pytest.fixture
def answers(client, settings, monkeypatch):
    async def rank_moves(table):
        return ["pass"], False

    monkeypatch.setattr(services, "_rank_moves", rank_moves)
    settings.TEAHOUSE_SUGGESTIONS_PER_MINUTE = settings.TEAHOUSE_UPLOADS_PER_MINUTE = 1000

    def send(text):
        return [
            client.post("/records/", {"text": text}),
            client.post("/replay/", {"record": text}),
            client.post("/replay/play", {"record": text, "seat": 0}),
            client.post("/api/suggestions", f'{{"record": {text}}}', "application/json"),
        ]

    return send


@pytest.mark.parametrize(("value", "name"), [("1e999", "Infinity"), ("NaN", "NaN")])
def test_a_cap_that_is_no_number_is_refused_by_name(answers, value, name):
    text, cause = written(PLACES["cap"], value), f"he option “cap” cannot be {name}"
    [(move, reason)] = judge_all_games(text)
    assert (move, cause in reason) == (None, True)
    assert all(cause in answer.text for answer in answers(text)[:3])


@pytest.mark.parametrize("place", PLACES)
def test_an_odd_value_is_refused_everywhere(answers, place):
    for value in ODD:
        text = written(PLACES[place], value)
        [outcome] = judge_all_games(text)
        assert isinstance(outcome, str) or isinstance(outcome[1], str), value
        upload, *others = answers(text)
        assert 'name="record"' not in upload.text, value
        assert [answer.status_code for answer in others] == [400] * 3, value


def test_an_odd_value_in_a_field_of_no_meaning_breaks_no_page(client, answers):
    for value in ODD:
        text = written({**CARDS, "setup": {**CARDS["setup"], "note": "?"}}, value)
        upload, *others = answers(text)
        assert {answer.status_code for answer in [upload, *others]} <= {200, 302, 400}, value
        for offered in re.findall(r'name="record" value="(.*?)"', upload.text):
            assert client.post("/replay/", {"record": html.unescape(offered)}).status_code == 200
