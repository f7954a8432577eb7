import sys

import pytest

from tests.faults.test_flooding_clients import (
    build_frame,
    is_cut_off_while_sending,
    open_raw_socket,
)
from tests.support.server import ROOT, Server

PING_OPCODE = 9
# The heartbeat would drop such a client too, but only after its pongs had piled up for seconds.
SERVE_WITHOUT_HEARTBEAT = f"""
import sys
sys.path.insert(0, {str(ROOT)!r})
from config import cli
from config.server import listener
listener.PING_INTERVAL = 3600
cli.main()
"""


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["daphne", "uvicorn"])
def test_a_client_that_never_reads_is_dropped_when_the_send_buffer_fills(make_data_folder, kind):
    command = [sys.executable, "-c", SERVE_WITHOUT_HEARTBEAT]
    with Server(make_data_folder(), "--server", kind, command=command) as server:
        with open_raw_socket(server, "/ws/lobby") as connection:
            assert is_cut_off_while_sending(connection, build_frame(PING_OPCODE, b"?" * 125))
        assert server.request("/healthz")[0] == 200
        assert "Traceback" not in server.output
