"""A server's memory, while sockets stay open and requests come and go."""

import io
import random

import psutil
import pytest
from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart

from tests.support.client import choose_random_move, play_match, seat_three_guests, start_match
from tests.support.services import wait_until

MIB = 2**20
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
