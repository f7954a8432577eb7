"""The listening socket that all workers share, and the limits on its connections."""

import errno
import platform
import socket
import sys
from contextlib import suppress

from config.environment import SetupError

BACKLOG = 4096
MAX_UNSENT_BYTES = 2**20
PING_INTERVAL, PING_TIMEOUT = 4, 5
"""In seconds. Their sum is the longest that a dead connection goes unnoticed."""
USER_SOCKET_PATH, USER_SOCKET_PING_INTERVAL = "/ws/me", 30
"""No clock depends on this socket, and pings are nearly all that an idle one costs."""


def open_listener(address: str, port: int) -> socket.socket:
    _raise_open_file_limit()
    try:
        if port and platform.system() != "Linux":
            _check_port_is_free(port)
        listener = socket.create_server((address, port), backlog=BACKLOG)
    except OSError as error:
        if error.errno == errno.EADDRNOTAVAIL:
            raise SetupError(f"{address} is not an address of this computer.") from None
        cause = "is already in use" if error.errno == errno.EADDRINUSE else "may not be used"
        raise SetupError(f"Port {port} {cause}. Choose another with --port.") from None
    # Accepted sockets inherit this; without it a frame can wait 40 ms for the one before.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    listener.setblocking(False)
    return listener


def _check_port_is_free(port: int) -> None:
    """Raise OSError if a server answers there. macOS and Windows might let us bind it anyway."""
    with socket.socket() as probe:
        probe.settimeout(0.2)
        if probe.connect_ex(("127.0.0.1", port)) == 0:
            raise OSError(errno.EADDRINUSE, "in use")


def find_lan_address() -> str | None:
    """Return this machine's address on the local network, if it has one."""
    with socket.socket(type=socket.SOCK_DGRAM) as probe, suppress(OSError):
        probe.connect(("192.0.2.1", 9))  # This picks the outgoing interface, and sends nothing.
        return str(probe.getsockname()[0])
    with suppress(OSError):
        addresses = socket.gethostbyname_ex(socket.gethostname())[2]
        return next((address for address in addresses if not address.startswith("127.")), None)
    return None


def _raise_open_file_limit() -> None:
    if sys.platform != "win32":
        import resource

        soft_limit, hard_limit = resource.getrlimit(resource.RLIMIT_NOFILE)
        # macOS reports no hard limit, and then refuses more than 10,240.
        for wanted in (hard_limit, 10_240):
            with suppress(ValueError, OSError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft_limit, wanted), hard_limit))
                return
