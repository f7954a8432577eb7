"""Seeded hands over real sockets, with every frame searched for cards."""

import json
import random
import re
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest

from tests.support.client import choose_random_move, play_match, start_match
from tests.support.server import KNOWN_SECRET, SERVE_WITH_KNOWN_SECRET

CARD = re.compile(r"\b(?:[2-9TJQKA][dchs]|[BR]J)\b")


def play_hands(server, hands, seed):
    """Play at one table. The server's secret is fixed, so the seeded nonces decide each deal."""
    rng = random.Random(seed)
    guests = [server.create_guest() for _ in range(4)]
    code = guests[0].open_table(turn_seconds=0, stake=3)
    *players, watcher = sockets = [guest.join(code) for guest in guests]

    def choose(view):
        if rng.random() < 0.05:
            players[view["seat"]].send("hint")
            players[view["seat"]].wait_for_frame("hint")
        return choose_random_move(view, rng)

    results = {}
    for _ in range(hands):
        start_match(players, nonce=str(rng.getrandbits(64)))
        match = play_match(players, choose)
        results[match["id"]] = match["scores"]
    watcher.wait_until_idle()
    return guests, sockets, results


def get_visible_cards(record, seat, ply):
    """Return the cards that a seat may know by this ply, from the record and not from our views."""
    moves = record["moves"][:ply]
    bids = [move for move in moves[:3] if move.startswith("bid")]
    shown = [*moves, record["setup"]["hands"][seat] if seat is not None else ""]
    if "bid 3" in bids or (bids and ply >= 3):
        shown.append(record["setup"]["kitty"])
    return set(CARD.findall(" ".join(shown)))


@pytest.mark.parametrize(("tables", "hands"), [(1, 3), pytest.param(4, 50, marks=pytest.mark.slow)])
def test_no_hidden_card_is_sent_scores_sum_to_zero_and_each_match_is_settled_once(
    start_server, tables, hands
):
    server = start_server(command=SERVE_WITH_KNOWN_SECRET, TEAHOUSE_RATE_LIMITS="off")
    with ThreadPoolExecutor(tables) as pool:
        played = list(pool.map(partial(play_hands, server, hands), range(tables)))

    searched, records = 0, {}
    for guests, sockets, results in played:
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
                    seen = get_visible_cards(
                        records[match["id"]], socket.state["seat"], match["ply"]
                    )
                    assert set(CARD.findall(text)) <= seen, text
                    searched += 1

        assert len(results) == hands
        assert all(sum(scores) == 0 and all(scores) for scores in results.values())
        for seat, guest in enumerate(guests[:3]):
            entries = guest.ledger()
            paid = [entry for entry in entries if entry["reason"] == "match"]
            owed = [(match_id, 3 * scores[seat]) for match_id, scores in results.items()]
            assert [(entry["match"], entry["amount"]) for entry in reversed(paid)] == owed
            assert guest.get("/api/me")["points"] == sum(entry["amount"] for entry in entries)
    assert searched > tables * hands * 4 * 20
