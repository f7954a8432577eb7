"""A change made outside a table's sockets reaches every worker without waiting for the poll."""

import signal
import time
from urllib.parse import urlencode
from uuid import uuid4

import pytest

from game.live import pubsub
from game.live.runtime import notify_workers

DISABLE_POLL = """
import django
set_up = django.setup
def set_up_without_poll(*args, **kwargs):
    set_up(*args, **kwargs)
    from game.live import runtime
    runtime.POLL_SECONDS = 3600
django.setup = set_up_without_poll
"""
LOG_IN = """
from django.test import Client
from accounts.models import User
from game.models import Table
client = Client()
client.force_login(User.objects.create_superuser("root"))
print(client.cookies["sessionid"].value, Table.objects.get().pk)
"""
CLOSE_TABLE = """
from game import models, services
services.change_table(models.Table.objects.get(), services.close_table)
"""


def close_in_the_admin(server):
    session, table_id = server.shell(LOG_IN).split()
    form = {"action": "close", "_selected_action": table_id, "request_id": uuid4(), "note": "spam"}
    headers = {"Cookie": f"sessionid={session}; csrftoken={'c' * 32}", "X-CSRFToken": "c" * 32}
    assert server.request("/admin/game/table/", urlencode(form).encode(), headers)[0] == 200


def close_in_a_shell(server):
    server.shell(CLOSE_TABLE)


@pytest.mark.slow
@pytest.mark.parametrize("close_table", [close_in_the_admin, close_in_a_shell])
def test_both_workers_hear_that_a_table_was_closed(start_server, redis, tmp_path, close_table):
    (tmp_path / "sitecustomize.py").write_text(DISABLE_POLL)
    workers = [start_server(REDIS_URL=redis.url, PYTHONPATH=str(tmp_path)) for _ in range(2)]
    guest = workers[0].create_guest()
    code = guest.open_table()
    sockets = [guest.join(code, worker) for worker in workers]
    close_table(workers[0])
    assert [socket.wait_for_disconnect() for socket in sockets] == [("table_closed", 4410)] * 2


@pytest.mark.parametrize("fault", [signal.SIGKILL, signal.SIGSTOP])
def test_a_command_goes_on_when_redis_is_dead_or_frozen(redis, settings, monkeypatch, fault):
    settings.REDIS_URL = redis.url
    layer = {"BACKEND": "channels_redis.pubsub.RedisPubSubChannelLayer"}
    settings.CHANNEL_LAYERS = {"default": layer | {"CONFIG": {"hosts": [redis.url]}}}
    monkeypatch.setattr("game.live.runtime._runtimes", {})
    monkeypatch.setattr(pubsub, "_command_failed_at", -float("inf"))
    redis.process.send_signal(fault)
    started_at = time.monotonic()
    notify_workers(table_id=1)
    failed_at = pubsub._command_failed_at
    assert failed_at >= started_at
    notify_workers(table_id=2)
    assert pubsub._command_failed_at == failed_at, "Redis was tried again"
