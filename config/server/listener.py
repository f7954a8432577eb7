"""The listening socket, which the launcher owns so that workers can share it."""

import errno
import platform
import socket
import sys
from contextlib import suppress

from config.environment import SetupError

BACKLOG = 4096


def listen(address: str, port: int) -> socket.socket:
    _allow_many_sockets()
    try:
        if port and platform.system() != "Linux":
            _check_nobody_answers(port)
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


def _check_nobody_answers(port: int) -> None:
    """macOS and Windows let a server on loopback share its port with one on every interface."""
    with socket.socket() as probe:
        probe.settimeout(0.2)
        if probe.connect_ex(("127.0.0.1", port)) == 0:
            raise OSError(errno.EADDRINUSE, "in use")


def lan_url(port: int) -> str:
    address = _lan_address()
    return f"http://{address}:{port}" if address else ""


def _lan_address() -> str | None:
    """Ask which interface leads out. Connecting a UDP socket sends nothing."""
    with socket.socket(type=socket.SOCK_DGRAM) as probe, suppress(OSError):
        probe.connect(("192.0.2.1", 9))
        return str(probe.getsockname()[0])
    with suppress(OSError):
        addresses = socket.gethostbyname_ex(socket.gethostname())[2]
        return next((address for address in addresses if not address.startswith("127.")), None)
    return None


def _allow_many_sockets() -> None:
    if sys.platform != "win32":
        import resource

        allowed, most = resource.getrlimit(resource.RLIMIT_NOFILE)
        # macOS reports no ceiling, and then refuses more than 10,240.
        for wanted in (most, 10_240):
            with suppress(ValueError, OSError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (max(allowed, wanted), most))
                return
