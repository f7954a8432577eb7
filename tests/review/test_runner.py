"""Reviews in real servers."""

import psutil
import pytest

from tests.support.client import play_match, start_match
from tests.support.reviews import LEFT_A_THREE
from tests.support.services import wait_until

pytestmark = pytest.mark.slow


def play_blunder(server):
    """Play a match between two guests. Return the one who blundered, and the review's route."""
    guests, moves = [server.create_guest(), server.create_guest()], iter(LEFT_A_THREE["moves"])
    code = guests[0].open_table(game="gomoku", turn_seconds=0)
    sockets = [guest.join(code) for guest in guests]
    start_match(sockets)
    return guests[1], f"/api/reviews/{play_match(sockets, lambda view: next(moves))['id']}"


def find_reviewing_children(server):
    return [child for child in psutil.Process(server.process.pid).children() if child.nice() == 19]


def test_a_review_is_made_in_an_idle_process_and_outlives_its_server(engines, start_server):
    server = start_server(TEAHOUSE_SEARCH="on")
    guest, route = play_blunder(server)
    assert server.request(route, {}, guest.headers)[1]["status"] == "pending"
    (child,) = wait_until(lambda: find_reviewing_children(server))
    child.suspend()
    assert guest.get(route)["status"] == "pending"
    server.kill()
    child.kill()

    guest.server, second = (start_server(TEAHOUSE_SEARCH="on") for _ in range(2))
    wait_until(lambda: guest.get(route)["status"] == "done", seconds=600)
    review = guest.get(route)
    assert [move["move"] for move in review["moves"]] == LEFT_A_THREE["moves"]
    assert review["moves"][5]["mark"] == "blunder"
    kinds = [each["kind"] for each in guest.get("/api/me/notifications")["notifications"]]
    assert kinds.count("review") == 1
    for each in (guest.server, second):
        assert not any("llvmlite" in m.path for m in psutil.Process(each.process.pid).memory_maps())
        assert "Traceback" not in each.output
