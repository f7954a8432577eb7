"""The base consumer, driven as a plain ASGI application."""

import asyncio
import json

import pytest
from channels.generic.websocket import AsyncWebsocketConsumer

from accounts.exceptions import Denied
from game.rules.refusal import Refusal
from game.sockets.base_consumer import MAX_UNSENT_FRAMES, OPEN_SOCKETS, BaseConsumer


class EchoConsumer(BaseConsumer):
    disconnects = 0

    async def on_frame(self, text):
        if text == "refuse":
            raise Refusal("refused", "no")
        if text == "crash":
            raise ZeroDivisionError
        self.send_soon(text)

    def on_disconnect(self):
        self.disconnects += 1


async def run_consumer(consumer, *texts, headers=()):
    """Connect, send the frames and disconnect. Return the ASGI messages that came back."""
    incoming = [
        {"type": "websocket.connect"},
        *({"type": "websocket.receive", "text": text} for text in texts),
        {"type": "websocket.disconnect", "code": 1000},
    ]
    sent = []

    async def receive():
        await asyncio.sleep(0)
        return incoming.pop(0)

    async def send(message):
        sent.append(message)

    await consumer({"type": "websocket", "path": "/", "headers": headers}, receive, send)
    return sent


async def test_channels_sends_through_base_send_and_needs_no_other_set_up():
    """`BaseConsumer.__call__` relies on this undocumented attribute, and on nothing else."""
    consumer, types = AsyncWebsocketConsumer(), []

    async def base_send(message):
        types.append(message["type"])

    consumer.base_send = base_send
    await consumer.accept()
    await consumer.send("hello")
    await consumer.close()
    assert types == ["websocket.accept", "websocket.send", "websocket.close"]


async def test_as_asgi_runs_our_loop():
    _accept, echo = await run_consumer(EchoConsumer.as_asgi(), "hello")
    assert echo["text"] == "hello"


async def test_a_refused_frame_gets_an_error_and_the_socket_stays_open():
    _accept, error, echo = await run_consumer(EchoConsumer(), "refuse", "hello")
    assert json.loads(error["text"]) == {"type": "error", "error": "refused", "message": "no"}
    assert echo["text"] == "hello"


@pytest.mark.parametrize(
    ("error", "close_code"), [(Denied("nope", "no", 404), 4404), (Refusal("nope", "no"), 4503)]
)
async def test_a_refused_connection_gets_an_error_and_a_close_code(error, close_code):
    class RefusingConsumer(EchoConsumer):
        async def on_connect(self, request):
            raise error

    _accept, frame, close = await run_consumer(RefusingConsumer(), "ignored")
    assert (json.loads(frame["text"])["error"], close["code"]) == ("nope", close_code)


async def test_another_sites_page_is_not_accepted():
    headers = [(b"host", b"localhost"), (b"origin", b"https://example.com")]
    assert await run_consumer(EchoConsumer(), headers=headers) == [{"type": "websocket.close"}]


async def test_a_client_that_is_too_far_behind_is_closed():
    class ChattyConsumer(EchoConsumer):
        async def on_connect(self, request):
            for _ in range(MAX_UNSENT_FRAMES + 1):
                self.send_soon("hello")

    _accept, close = await run_consumer(ChattyConsumer())
    assert close["code"] == 4408


async def test_on_disconnect_runs_even_when_a_handler_crashes():
    consumer = EchoConsumer()
    with pytest.raises(ZeroDivisionError):
        await run_consumer(consumer, "crash")
    assert (consumer.disconnects, consumer in OPEN_SOCKETS) == (1, False)


async def test_a_socket_whose_server_makes_it_wait_delays_no_other():
    sent, is_writable, tasks = asyncio.Queue(), asyncio.Event(), []

    async def send_slowly(message):
        await is_writable.wait()
        await sent.put(message)

    consumers = EchoConsumer(), EchoConsumer()
    for consumer, send in zip(consumers, (send_slowly, sent.put), strict=True):
        tasks.append(asyncio.create_task(consumer({}, asyncio.Event().wait, send)))
    await asyncio.sleep(0)
    for text, consumer in zip(("slow 1", "quick", "slow 2"), consumers * 2, strict=False):
        consumer.send_soon(text)
    assert (await asyncio.wait_for(sent.get(), 30))["text"] == "quick"
    is_writable.set()
    assert [(await sent.get())["text"] for _ in range(2)] == ["slow 1", "slow 2"]
    for task in tasks:
        task.cancel()
