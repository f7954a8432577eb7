"""Suggested moves from a real server whose engines search."""

from functools import partial

import pytest

from game.records.verifier import Legal, verify_record
from game.rules import GAMES
from tests.support.matches import random_record
from tests.support.services import wait_until

pytestmark = pytest.mark.slow


def test_suggestions_come_from_the_search_and_are_legal_in_every_game(start_server, engines):
    server = start_server(TEAHOUSE_SEARCH="on", TEAHOUSE_RATE_LIMITS="off")

    def searched(record):
        """Return nothing while a plain player stands in for an engine that is loading."""
        status, answer = server.request("/api/suggestions", {"record": record})
        assert status == 200, answer
        return not answer["plain"] and answer["moves"]

    for game in GAMES:
        record, _scores = random_record(game, 1)
        moves = record["moves"][:6]
        best, *_others = wait_until(partial(searched, {**record, "moves": moves}), 120)
        assert isinstance(verify_record({**record, "moves": [*moves, best]}), Legal), game
    # An open three is stopped at one of its ends, or the match is lost.
    threat = {"game": "gomoku", "moves": ["h8", "a1", "i8", "a15", "j8"]}
    assert wait_until(partial(searched, threat))[0] in ("g8", "k8")
