"""A server's memory, while sockets stay open and requests come and go."""

import io
import json
import random
import sys
from contextlib import ExitStack
from unittest.mock import Mock

import psutil
import pytest
from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart
from websockets.sync.client import connect

from config.ops import gc_tuning
from tests.support.client import choose_random_move, play_match, seat_three_guests, start_match
from tests.support.server import ROOT
from tests.support.services import wait_until

MIB = 2**20
SERVE_AND_COUNT_OBJECTS = f"""
import gc, json, sys, threading, time
sys.path.insert(0, {str(ROOT)!r})
from config.cli import manage
gc.disable()
gc.collect = lambda: None
def count():
    kinds = [type(each) for each in gc.get_objects()]
    names = [base.__name__ for kind in kinds for base in kind.__mro__]
    wanted = "LeanWebSocket", "ServerProtocol", "BaseConsumer", "Replica"
    return {{name: names.count(name) for name in wanted}}
def report():
    while not time.sleep(0.3):
        print("objects:", json.dumps(count() if gc.get_freeze_count() else {{}}), flush=True)
threading.Thread(target=report, daemon=True).start()
manage(["serve", "--server", "uvicorn", *sys.argv[1:]])
"""
LOG_IN_SCRIPT = """
from django.test import Client
from accounts.models import User
client = Client()
client.force_login(User.objects.create_user("north"))
print(client.cookies["sessionid"].value)
"""


@pytest.mark.slow
def test_memory_levels_off_under_uploads_although_no_socket_closes(start_server):
    # Otherwise glibc keeps large blocks that were freed, which would hide what is still in use.
    server = start_server(TEAHOUSE_RATE_LIMITS="off", MALLOC_MMAP_THRESHOLD_=str(MIB // 8))
    process, rng, csrf = psutil.Process(server.process.pid), random.Random(0), "a" * 32
    headers = {
        "Cookie": f"sessionid={server.shell(LOG_IN_SCRIPT).strip()}; csrftoken={csrf}",
        "X-CSRFToken": csrf,
        "Content-Type": MULTIPART_CONTENT,
    }
    # The form ignores this field, so the test measures the upload and not image processing.
    body = encode_multipart(BOUNDARY, {"upload": io.BytesIO(rng.randbytes(2 * MIB))})
    _, _, sockets = seat_three_guests(server, turn_seconds=0)

    def upload(times):
        for _ in range(times):
            assert server.request("/accounts/profile/", body, headers)[0] == 200
            if sockets[0].state["phase"] != "playing":
                start_match(sockets)
            play_match(sockets, lambda view: choose_random_move(view, rng), plies=3)

    upload(1)
    before = process.memory_info().rss
    upload(100)
    wait_until(lambda: process.memory_info().rss - before < 12 * MIB, seconds=10)


@pytest.mark.slow
def test_under_uvicorn_closed_sockets_and_their_table_are_freed_without_the_collector(start_server):
    server = start_server(command=[sys.executable, "-c", SERVE_AND_COUNT_OBJECTS])

    def count_objects():
        return json.loads(server.output.rpartition("objects: ")[2].partition("\n")[0] or "{}")

    code, [guest, *_], sockets = seat_three_guests(server)
    start_match(sockets)
    in_use = {"LeanWebSocket": 6, "ServerProtocol": 6, "BaseConsumer": 6, "Replica": 1}
    with ExitStack() as stack:
        for path in "me?presence=1&unread=1", "lobby", f"tables/{code}?watch=1&notifications=1":
            address = f"ws://127.0.0.1:{server.port}/ws/{path}"
            stack.enter_context(connect(address, additional_headers=guest.headers, proxy=None))
        wait_until(lambda: count_objects() == in_use)
    for socket in sockets:
        socket.close()
    wait_until(lambda: count_objects() == dict.fromkeys(in_use, 0))


@pytest.fixture
def mock_gc(monkeypatch):
    """Make every collection due and slow, and return the mock that stands for `gc`."""
    fake = Mock(get_count=lambda: (0, 0, 0))
    monkeypatch.setattr(gc_tuning, "gc", fake)
    monkeypatch.setattr(gc_tuning, "OPEN_SOCKETS", set())
    for name in "_MIN_INTERVAL", "_MAX_INTERVAL", "_SLOW_SECONDS":
        monkeypatch.setattr(gc_tuning, name, -1)
    return fake


async def test_only_requests_that_were_frozen_bring_a_full_collection_nearer(mock_gc):
    collector = gc_tuning.GarbageCollector()
    for _ in range(1000):
        with collector.track_request(None):
            pass
    with ExitStack() as in_flight:
        for _ in range(1000):
            in_flight.enter_context(collector.track_request(None))
        await collector.collect_if_due()
    assert not mock_gc.unfreeze.called
    for _ in range(2):
        await collector.collect_if_due()
    assert (mock_gc.unfreeze.call_count, mock_gc.freeze.call_count) == (1, 3)


@pytest.mark.parametrize("leave_cycles", [True, False])
async def test_frozen_sockets_count_as_garbage_if_they_leave_cycles(mock_gc, leave_cycles):
    collector = gc_tuning.GarbageCollector()
    collector.sockets_leave_cycles = leave_cycles
    gc_tuning.OPEN_SOCKETS.update(range(1000))
    await collector.collect_if_due()
    for closed, is_due in (400, False), (500, leave_cycles):
        gc_tuning.OPEN_SOCKETS.difference_update(range(closed))
        await collector.collect_if_due()
        assert mock_gc.unfreeze.called == is_due
