"""uvicorn, which would by itself close sockets in the middle of a command."""

import socket

import uvicorn

from config.ops.draining import drain


class DrainingServer(uvicorn.Server):
    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        await drain.run(self._stop_accepting)
        await super().shutdown(sockets)

    def _stop_accepting(self) -> None:
        for server in self.servers:
            server.close()
