"""Two hundred seeded hands over real sockets, with every frame searched for cards."""

import json
import random
import re
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest

from tests.support.client import choose_random_move, play_match, start_match
from tests.support.server import KNOWN_SECRET, SERVE_WITH_KNOWN_SECRET

TABLES, HANDS = 4, 50
CARD = re.compile(r"\b(?:[2-9TJQKA][dchs]|[BR]J)\b")


def host_an_evening(server, seed):
    """The server's secret is fixed, so the seeded nonces decide each deal."""
    dice = random.Random(seed)
    guests = [server.create_guest() for _ in range(4)]
    code = guests[0].open_table(turn_seconds=0, stake=3)
    *players, watcher = sockets = [guest.join(code) for guest in guests]

    def choose(view):
        if dice.random() < 0.05:
            players[view["seat"]].send("hint")
            players[view["seat"]].wait_for_frame("hint")
        return choose_random_move(view, dice)

    results = {}
    for _ in range(HANDS):
        start_match(players, nonce=str(dice.getrandbits(64)))
        match = play_match(players, choose)
        results[match["id"]] = match["scores"]
    watcher.wait_until_idle()
    return guests, sockets, results


def cards_seen(record, seat, ply):
    """Worked out from the record alone, and not from our views."""
    moves = record["moves"][:ply]
    bids = [move for move in moves[:3] if move.startswith("bid")]
    shown = [*moves, record["setup"]["hands"][seat] if seat is not None else ""]
    if "bid 3" in bids or (bids and ply >= 3):
        shown.append(record["setup"]["kitty"])
    return set(CARD.findall(" ".join(shown)))


@pytest.mark.slow
def test_no_hidden_card_is_sent_scores_sum_to_zero_and_each_match_is_settled_once(start_server):
    server = start_server(command=SERVE_WITH_KNOWN_SECRET, TEAHOUSE_RATE_LIMITS="off")
    with ThreadPoolExecutor(TABLES) as pool:
        evenings = list(pool.map(partial(host_an_evening, server), range(TABLES)))

    searched, records = 0, {}
    for guests, sockets, results in evenings:
        for socket in sockets:
            match = None
            for text in socket.raw_frames:
                frame = json.loads(text)
                match = frame["match"] if frame["type"] == "state" else match
                assert KNOWN_SECRET not in text
                if match is None:
                    assert not CARD.search(text)
                elif match["scores"] is None:
                    if match["id"] not in records:
                        records[match["id"]] = guests[0].get(f"/api/matches/{match['id']}")
                    seen = cards_seen(records[match["id"]], socket.state["seat"], match["ply"])
                    assert set(CARD.findall(text)) <= seen, text
                    searched += 1

        assert len(results) == HANDS
        assert all(sum(scores) == 0 and all(scores) for scores in results.values())
        for seat, guest in enumerate(guests[:3]):
            entries = guest.ledger()
            paid = [entry for entry in entries if entry["reason"] == "match"]
            owed = [(match_id, 3 * scores[seat]) for match_id, scores in results.items()]
            assert [(entry["match"], entry["amount"]) for entry in reversed(paid)] == owed
            assert guest.get("/api/me")["points"] == sum(entry["amount"] for entry in entries)
    assert searched > TABLES * HANDS * 4 * 20
