"""The bare relay on picows, with no ASGI: the least that a server written in Python could cost."""

import asyncio
import sys
from collections import defaultdict

import picows
import uvloop

_rooms: defaultdict[bytes, list[picows.WSTransport]] = defaultdict(list)


class _Member(picows.WSListener):
    def on_ws_connected(self, transport: picows.WSTransport) -> None:
        self._room = _rooms[transport.request.path]
        self._room.append(transport)

    def on_ws_frame(self, transport: picows.WSTransport, frame: picows.WSFrame) -> None:
        if frame.msg_type == picows.WSMsgType.TEXT:
            for member in self._room:
                member.send(frame.msg_type, frame.get_payload_as_bytes())


async def _serve(port: int) -> None:
    await picows.ws_create_server(lambda _request: _Member(), "127.0.0.1", port, backlog=4096)
    await asyncio.Future()


if __name__ == "__main__":
    uvloop.run(_serve(int(sys.argv[1])))
