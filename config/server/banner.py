"""The messages that the host sees as the server starts."""

import io
import logging
import sys

import segno
from django.conf import settings

from config.environment import IS_INSTALLED, get_list

logger = logging.getLogger(__name__)

_DARK_CELL, _LIGHT_CELL = "\033[40m  ", "\033[107m  "


def print_notice(line: str) -> None:
    """Print a line on stderr, or log it if the log format is JSON."""
    if settings.TEAHOUSE_LOG_FORMAT == "json":
        logger.info(line)
    else:
        print(line, file=sys.stderr)


def print_banner(address: str, port: int, lan: bool) -> None:
    from accounts.models import User

    if not User.objects.filter(is_superuser=True).exists():
        program = "teahouse" if IS_INSTALLED else "python3 run.py"
        print_notice(f"To make an admin: {program} createsuperuser")
    if settings.TEAHOUSE_HTTPS and address != "127.0.0.1" and not get_list("TEAHOUSE_PROXIES"):
        print_notice("If your HTTPS proxy is on another machine, name it in TEAHOUSE_PROXIES.")
    if settings.TEAHOUSE_LOG_FORMAT == "json":
        print_notice(f"Teahouse is open on port {port}")
        return
    if lan:
        if not settings.TEAHOUSE_URL:
            print_notice(
                "This computer seems to be on no network, so only it can reach this address."
            )
        link = (settings.TEAHOUSE_URL or f"http://127.0.0.1:{port}") + "/"
        print(f"{render_qr_code(link)}On a phone on this network, scan the code or open {link}")
    host = "127.0.0.1" if address == "0.0.0.0" else address
    print(f"Teahouse is open at http://{host}:{port}/ (Ctrl-C closes it)")


def render_qr_code(link: str) -> str:
    code = segno.make_qr(link)
    if sys.platform == "win32":
        import colorama

        colorama.just_fix_windows_console()
    elif sys.stdout.encoding.lower().startswith("utf"):
        code.terminal(drawing := io.StringIO(), border=2, compact=True)
        return drawing.getvalue()
    # Use coloured spaces: a Chinese Windows console draws a block twice as wide as a space.
    # With a wider border, the code and the two lines under it would not fit its 30 rows.
    return "".join(
        "".join(_DARK_CELL if is_dark else _LIGHT_CELL for is_dark in row) + "\033[0m\n"
        for row in code.matrix_iter(border=1)
    )
