"""The bare relay as an ASGI application, which shows what daphne and uvicorn themselves cost."""

from collections import defaultdict
from typing import Any

_rooms: defaultdict[str, list[Any]] = defaultdict(list)


async def application(scope: Any, receive: Any, send: Any) -> None:
    if scope["type"] != "websocket":
        await send({"type": "http.response.start", "status": 204, "headers": []})
        await send({"type": "http.response.body"})
        return
    room = _rooms[scope["path"]]
    await receive()
    room.append(send)
    try:
        await send({"type": "websocket.accept"})
        while (message := await receive())["type"] == "websocket.receive":
            for member in room:
                await member({"type": "websocket.send", "text": message["text"]})
    finally:
        room.remove(send)
